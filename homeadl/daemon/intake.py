"""Stores what the sources heard: once, and within limits."""

from collections import Counter

from homeadl.daemon.turn import Part, Turn
from homeadl.errors import InputError
from homeadl.events import Event, Gap, GapCause
from homeadl.events.times import HOUR
from homeadl.store.events import add_events, added_events
from homeadl.store.gaps import add_gap
from homeadl.store.sensors import MOST_SENSORS

MOST_AN_HOUR = 10_000
"""Events from one sensor in one hour of the clock."""


class Intake(Part):
    """Turns ``heard`` into ``fresh``, and moves the events clock."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[int, int]] = Counter()

    def advance(self, turn: Turn) -> None:
        if not turn.heard:
            return
        on_wall = turn.settings.clock == "wall"
        admitted = [event for event in turn.heard if self._admit(turn, event)]
        turn.fresh = added_events(
            turn.db, turn.sensors, add_events(turn.db, turn.sensors, admitted)
        )
        for name, time in {event.sensor.name: event.time for event in turn.fresh}.items():
            known = turn.sensors.by_name[name]
            turn.sensors.hear(turn.db, known, min(time, turn.now) if on_wall else time)
        if turn.fresh and not on_wall:
            turn.now = turn.fresh[-1].time
        if len(self._counts) > 10 * MOST_SENSORS:
            self._counts = Counter(dict(list(self._counts.items())[-2 * MOST_SENSORS :]))

    def _admit(self, turn: Turn, event: Event) -> bool:
        try:
            known = turn.sensors.resolve(turn.db, event.sensor)
        except InputError as error:
            turn.refused.append(str(error))
            return False
        hour, name = event.time // HOUR, known.sensor.name
        self._counts[known.id, hour] += 1
        excess = self._counts[known.id, hour] - MOST_AN_HOUR
        if excess == 1:
            add_gap(turn.db, Gap(GapCause.SENSOR, event.time, (hour + 1) * HOUR, name))
        if excess > 0:
            turn.refused.append(f"{name} sent over {MOST_AN_HOUR:,} events in an hour; check it")
        return excess <= 0
