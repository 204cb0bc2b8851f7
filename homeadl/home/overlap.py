"""What an imported history adds to a home that has heard some of it already."""

from bisect import bisect_left
from collections import defaultdict
from operator import attrgetter

from sqlalchemy import Connection

from homeadl.events import Event, Gap, GapCause, Sensor, SensorKind
from homeadl.events.sensors import ACTIVE_VALUES
from homeadl.events.times import MINUTE, NEVER, SECOND
from homeadl.sources.history.records import Past
from homeadl.store.events import read_events
from homeadl.store.gaps import add_gap, read_gaps

SAME_MOMENT = 5 * SECOND
"""An input without times dates an event by its arrival, a little off Home Assistant's time."""
SAME_USE = 2 * MINUTE
"""Two standby levels, each learned in its own time, may put an appliance's start this far apart."""


def unheard_events(db: Connection, pasts: list[tuple[Sensor, Past]]) -> list[Event]:
    """The events of ``pasts`` that are not stored, in time order."""
    start = min((past.start for _, past in pasts), default=NEVER)
    end = max((past.events[-1].time for _, past in pasts if past.events), default=start)
    stored: dict[tuple[str, bool], list[int]] = defaultdict(list)
    names = [sensor.name for sensor, _ in pasts]
    for event in read_events(db, start, end + SAME_USE, names=names):
        stored[event.sensor.name, event.value in ACTIVE_VALUES].append(event.time)
    unheard = []
    for sensor, past in pasts:
        slack = SAME_USE if sensor.kind is SensorKind.APPLIANCE else SAME_MOMENT
        for active in (True, False):
            heard = stored[sensor.name, active]
            events = [event for event in past.events if (event.value in ACTIVE_VALUES) == active]
            heard = heard[bisect_left(heard, past.start) :]
            # The same event first, or a close neighbour that was never heard could claim its place.
            for within in (1000, slack):
                events, heard = _unmatched(events, heard, within)
            unheard += events
    return sorted(unheard, key=attrgetter("time"))


def _unmatched(events: list[Event], times: list[int], within: int) -> tuple[list[Event], list[int]]:
    """Pair events with times, one to one and both in order, and return what is left of each."""
    lone_events, lone_times, at = [], [], 0
    for event in events:
        while at < len(times) and times[at] < event.time - within:
            lone_times.append(times[at])
            at += 1
        if at < len(times) and times[at] <= event.time + within:
            at += 1
        else:
            lone_events.append(event)
    return lone_events, lone_times + times[at:]


def add_new_gaps(db: Connection, gaps: list[Gap]) -> None:
    """Store the gaps that no stored one covers."""
    recorded = defaultdict(list)
    for gap in read_gaps(db, min((gap.start for gap in gaps), default=NEVER)):
        if gap.cause is GapCause.SENSOR:
            recorded[gap.subject].append(
                (gap.start - SAME_MOMENT, (gap.end or NEVER) + SAME_MOMENT)
            )
    for gap in gaps:
        if not any(a <= gap.start and (gap.end or NEVER) <= b for a, b in recorded[gap.subject]):
            add_gap(db, gap)
