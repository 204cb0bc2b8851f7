"""Give every event a live label at once, and a settled label half an hour later."""

from collections.abc import Sequence
from datetime import tzinfo

import numpy as np
from msgspec import Struct

from homeadl.events import Event, SensorKind
from homeadl.events.times import HOUR, MINUTE
from homeadl.progress import Report, silently
from homeadl.recognition.arrays import Ints
from homeadl.recognition.judge import Judge
from homeadl.recognition.model import Model
from homeadl.recognition.stream import TICK, Encoder

SETTLE = 30 * MINUTE
MEMORY = 48 * HOUR
"""Priming with this much of the past gives the same labels as never having stopped."""
MOST_WAITING = 20_000
"""More events than this in half an hour, and the oldest settle early."""

_BATCH = 1024


class Label(Struct, frozen=True, gc=False):
    """What was happening at an event, and the chance that this is right."""

    event: Event
    activity: str
    confidence: float


class Recogniser:
    """Labels the events of one home, in the order in which they arrive.

    An ambient event (a temperature, say) changes nothing, and repeats the label before it.
    """

    def __init__(self, model: Model, zone: tzinfo) -> None:
        self.model = model
        self._encoder = Encoder(model.sensors, zone)
        self._judge = Judge(model)
        self._waiting: list[Event] = []
        self._marks: Ints = np.empty((0, 3), dtype=np.int64)

    def prime(self, events: Sequence[Event]) -> None:
        """Take ``events`` as the past, without labelling them."""
        for at in range(0, len(events), _BATCH):
            self._hear(events[at : at + _BATCH])

    def feed(self, events: Sequence[Event]) -> list[Label]:
        """The live label of each event."""
        marks = self._hear(events)
        self._waiting += events
        self._marks = np.concatenate((self._marks, marks))
        return self._label(events, marks, hindsight=False)

    def settle(self, now: int) -> list[Label]:
        """Settled labels for the events whose half hour is over, by ``now`` or by a later event."""
        latest = self._encoder.clock_at(now) - SETTLE // TICK
        over = int(self._marks[:, 0].searchsorted(latest, side="right"))
        return self._release(max(over, len(self._waiting) - MOST_WAITING))

    def finish(self) -> list[Label]:
        """Settled labels for all that still wait, as though nothing more happened."""
        return self._release(len(self._waiting))

    def _hear(self, events: Sequence[Event]) -> Ints:
        stream, clocks = self._encoder.encode(events)
        told = np.cumsum([e.sensor.kind is not SensorKind.AMBIENT for e in events], dtype=np.int64)
        return self._judge.hear(stream, clocks, told, self._marks[0] if self._waiting else None)

    def _release(self, count: int) -> list[Label]:
        labels = self._label(self._waiting[:count], self._marks, hindsight=True)
        del self._waiting[:count]
        self._marks = self._marks[count:]
        return labels

    def _label(self, events: Sequence[Event], marks: Ints, *, hindsight: bool) -> list[Label]:
        labels: list[Label] = []
        for at in range(0, len(events), _BATCH):
            batch = events[at : at + _BATCH]
            best, confidence = self._judge.decide(marks[at : at + len(batch)], hindsight)
            activities = [self.model.activities[number] for number in best.tolist()]
            labels += map(Label, batch, activities, confidence.tolist())
        return labels


def label_log(
    model: Model,
    zone: tzinfo,
    events: Sequence[Event],
    report: Report = silently,
) -> tuple[list[Label], list[Label]]:
    """The live and the settled label of every event in a log."""
    recogniser = Recogniser(model, zone)
    live: list[Label] = []
    settled: list[Label] = []
    for at in range(0, len(events), _BATCH):
        report("Labelling", at / len(events))
        batch = events[at : at + _BATCH]
        live += recogniser.feed(batch)
        settled += recogniser.settle(batch[-1].time)
    return live, settled + recogniser.finish()
