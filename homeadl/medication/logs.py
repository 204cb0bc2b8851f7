"""The doses in a log, which has no confirmations and no record of its own outages."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import timedelta, tzinfo
from operator import attrgetter

from homeadl.events import Episode, Event, Sensor
from homeadl.events.times import DAY, EVER, day_of
from homeadl.medication.doses import Report
from homeadl.medication.doubts import Doubts, senses_people
from homeadl.medication.evidence import guesses, openings
from homeadl.medication.schedule import Schedule
from homeadl.medication.tracker import track
from homeadl.medication.windows import Window

LONGEST_BREAK = 90 * DAY
MOST_STRAYS = 0.01


class HeardInLog:
    """Answers ``Doubts`` from events in time order."""

    def __init__(self, events: Iterable[Event]) -> None:
        self._events = [event for event in events if senses_people(event.sensor)]
        self.sensors = {sensor.name: sensor for sensor in {e.sensor for e in self._events}}

    def signs(self) -> Iterable[tuple[int, Sensor]]:
        return ((event.time, event.sensor) for event in self._events)

    def any_in(self, room: str, start: int, end: int) -> bool:
        first, stop = (bisect_left(self._events, t, key=attrgetter("time")) for t in (start, end))
        return any(event.sensor.room == room for event in self._events[first:stop])


def track_log(
    windows: Sequence[Window], zone: tzinfo, events: Sequence[Event], episodes: Sequence[Episode]
) -> Report:
    """Every dose from a log's first day to its last, as it stood at the last event."""
    schedule = Schedule().changed(windows, EVER)
    events = _without_strays(sorted(events, key=attrgetter("time")))
    now = events[-1].time
    first, last = day_of(events[0].time, zone), day_of(now, zone)
    evidence = openings(events, schedule.pillboxes) + guesses(episodes)
    doubts = Doubts(now, HeardInLog(events), episodes, evidence)
    days = first - timedelta(1), last + timedelta(1)
    report = track(schedule, zone, days, now, evidence, doubts.about)
    doses = [dose for dose in report.doses if first <= dose.slot.day <= last or dose.confirmed]
    return Report(doses, report.unscheduled)


def _without_strays(events: list[Event]) -> list[Event]:
    """A few events dated 1970 or next year must not add years of doses."""
    few = max(int(len(events) * MOST_STRAYS), 1)
    start, end = 0, len(events)
    for at in range(1, len(events) if len(events) > 2 else 0):
        if events[at].time - events[at - 1].time > LONGEST_BREAK:
            if at <= few:
                start = at
            elif len(events) - at <= few:
                end = min(end, at)
    return events[start:end]
