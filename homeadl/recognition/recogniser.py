"""Give every event a live label at once, and a settled label half an hour later."""

from collections import deque
from collections.abc import Callable, Sequence
from datetime import tzinfo
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from homeadl.events import Event, SensorKind
from homeadl.events.activities import OTHER
from homeadl.events.times import HOUR, MINUTE
from homeadl.recognition import features
from homeadl.recognition.arrays import Ints, Table
from homeadl.recognition.model import Model, Voter
from homeadl.recognition.stream import FIELDS, TICK, Encoder

SETTLE = 30 * MINUTE
MEMORY = 48 * HOUR
"""Priming with this much of the past gives the same labels as never having stopped."""
CONTEXT_EVENTS = 30

_BATCH = 2048


class Label(Struct, frozen=True, gc=False):
    """What was happening at an event, and the chance that this is right."""

    event: Event
    activity: str
    confidence: float


class _Waiting(NamedTuple):
    event: Event
    clock: int
    serial: int


class Recogniser:
    """Labels the events of one home, in the order in which they arrive."""

    def __init__(self, model: Model, zone: tzinfo) -> None:
        self.model = model
        self._encoder = Encoder(model.sensors, zone)
        self._stream: Ints = np.empty((FIELDS, 0), dtype=np.int64)
        self._dropped = 0
        self._waiting: deque[_Waiting] = deque()

    def prime(self, events: Sequence[Event]) -> None:
        """Take ``events`` as the past, without labelling them."""
        self._take(events)

    def feed(self, events: Sequence[Event]) -> list[Label]:
        """The live label of each event."""
        taken = self._take(events)
        self._waiting += taken
        return self._label(taken, features.live, self.model.live)

    def settle(self, now: int) -> list[Label]:
        """Settled labels for the events whose half hour is over, by ``now`` or by a later event."""
        latest = self._encoder.clock_at(now) - SETTLE // TICK
        due = []
        while self._waiting and self._waiting[0].clock <= latest:
            due.append(self._waiting.popleft())
        return self._label(due, features.settled, self.model.settled)

    def finish(self) -> list[Label]:
        """Settled labels for all that still wait, as though nothing more happened."""
        due, self._waiting = list(self._waiting), deque()
        return self._label(due, features.settled, self.model.settled)

    def _take(self, events: Sequence[Event]) -> list[_Waiting]:
        serial = self._dropped + self._stream.shape[1] - 1
        needed = self._waiting[0].serial if self._waiting else serial
        drop = max(needed - features.MOST_BEHIND - self._dropped, 0)
        new, clocks = self._encoder.encode(events)
        self._stream = np.concatenate((self._stream[:, drop:], new), axis=1)
        self._dropped += drop
        taken = []
        for event, clock in zip(events, clocks, strict=True):
            serial += event.sensor.kind is not SensorKind.AMBIENT
            taken.append(_Waiting(event, clock, serial))
        return taken

    def _label(
        self, events: list[_Waiting], describe: Callable[[Ints, Ints, int], Table], voter: Voter
    ) -> list[Label]:
        labels = []
        for at in range(0, len(events), _BATCH):
            batch = events[at : at + _BATCH]
            rows = np.array([one.serial for one in batch]) - self._dropped
            if rows[-1] < 0:
                labels += [Label(one.event, OTHER, 0.0) for one in batch]
                continue
            table = describe(self._stream, rows.clip(0), len(self.model.sensors))
            votes = voter.forest.vote(table) * voter.weights
            shares = (votes.max(axis=1) / votes.sum(axis=1)).round(3)
            for one, row, best, share in zip(
                batch, rows, votes.argmax(axis=1).tolist(), shares.tolist(), strict=True
            ):
                labels.append(
                    Label(one.event, self.model.activities[best], share)
                    if row >= 0
                    else Label(one.event, OTHER, 0.0)
                )
        return labels


def label_log(
    model: Model, zone: tzinfo, events: Sequence[Event]
) -> tuple[list[Label], list[Label]]:
    """The live and the settled label of every event in a log."""
    recogniser = Recogniser(model, zone)
    live: list[Label] = []
    settled: list[Label] = []
    for at in range(0, len(events), _BATCH):
        batch = events[at : at + _BATCH]
        live += recogniser.feed(batch)
        settled += recogniser.settle(batch[-1].time)
    return live, settled + recogniser.finish()
