"""Labels every fresh event, and follows the present: its activity and its episodes."""

import logging

from homeadl.daemon.activity import Activity
from homeadl.daemon.settling import Settling
from homeadl.daemon.turn import Part, Turn
from homeadl.events import Event
from homeadl.events.times import DAY, EVER, HOUR, MINUTE, iso
from homeadl.home.timeline import recall
from homeadl.recognition.recogniser import SETTLE, Label, Recogniser
from homeadl.store.episodes import mark_stale
from homeadl.store.events import time_before
from homeadl.store.facts import REVISION

log = logging.getLogger(__name__)

SKEW = 5 * MINUTE
"""How far a sender's clock may be from ours, and how late an event may overtake another."""


class Labelling(Part):
    """Keeps a second window for replayed and wrongly dated events, which are not the present."""

    def __init__(self, turn: Turn) -> None:
        self._warned = False
        self._restore(turn)

    def reload(self, turn: Turn) -> None:
        same = turn.model is self._model and REVISION.get(turn.db) == self._revision
        if not (same and self._activity.follow_corrections(turn)):
            self._restore(turn)

    def _restore(self, turn: Turn) -> None:
        """Go over the latest stored events again, as if the daemon had never stopped."""
        self._model, self._revision, self._now = turn.model, REVISION.get(turn.db), turn.now
        self._settling, self._activity = Settling(turn), Activity(turn)
        end = turn.now + (SKEW if turn.settings.clock == "wall" else 1)
        self._latest = time_before(turn.db, end) or EVER
        self._other: Recogniser | None = None
        self._present, batches = recall(turn.db, turn.model, turn.zone, self._settling.start, end)
        for batch in batches:
            self._activity.feed(self._present.feed(batch))
            self._settling.feed(self._present.settle(batch[-1].time))

    def advance(self, turn: Turn) -> None:
        events = [
            event for event in turn.fresh if not turn.sensors.by_name[event.sensor.name].ignored
        ]
        if not self._now or turn.now < self._now - 2 * HOUR:
            self._begin(turn, events)
        self._now = turn.now
        if events:
            self._label(turn, events)
        if turn.corrected:
            self._activity.follow_corrections(turn)
        # In a backlog, the time since the last event that has reached us is no silence.
        until = turn.now if turn.caught_up else self._latest
        self._settling.feed(self._present.settle(until))
        self._settling.advance(turn, until - SETTLE)
        self._activity.advance(turn)

    def _begin(self, turn: Turn, events: list[Event]) -> None:
        """The clock was set for the first time, or set back: the present starts afresh."""
        start = events[0].time if events and turn.settings.clock == "events" else turn.now
        if start:
            self._latest = start = min(start, turn.now)
            self._settling, self._activity = Settling(turn, start), Activity(turn)

    def _label(self, turn: Turn, events: list[Event]) -> None:
        current = [self._is_present(turn, event) for event in events]
        present = self._present.feed([e for e, now in zip(events, current, strict=True) if now])
        other = self._label_other(
            turn, [e for e, now in zip(events, current, strict=True) if not now]
        )
        if turn.settings.clock == "events":
            self._activity.relive(turn, present)
        else:
            self._activity.feed(present)
        streams, topic = (iter(other), iter(present)), turn.topic("label")
        for now in current:
            label = next(streams[now])
            event = label.event
            payload = {
                "time": iso(event.time, turn.zone),
                "sensor": event.sensor.name,
                "value": event.value,
                "activity": label.activity,
                "confidence": label.confidence,
            }
            turn.publish(topic, payload)

    def _is_present(self, turn: Turn, event: Event) -> bool:
        if turn.settings.clock == "events":
            self._latest = event.time
            return True
        if event.time > turn.now + SKEW and not self._warned:
            self._warned = True
            log.warning(
                "%s sent an event dated %s, in the future; check its clock, and our time zone",
                event.sensor.name,
                iso(event.time, turn.zone),
            )
        if not max(turn.now - DAY, self._latest - SKEW) <= event.time <= turn.now + SKEW:
            return False
        self._latest = max(self._latest, event.time)
        return True

    def _label_other(self, turn: Turn, events: list[Event]) -> list[Label]:
        if not events:
            return []
        mark_stale(turn.db, (event.time for event in events if event.time < turn.now))
        if self._other is None:
            first = events[0].time
            self._other, batches = recall(turn.db, turn.model, turn.zone, first, first)
            for batch in batches:
                self._other.prime(batch)
        labels = self._other.feed(events)
        self._other.settle(events[-1].time)
        return labels
