"""Adding history to a home, beside a running daemon or without one."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from homeadl.events import Event
from homeadl.progress import Report, silently
from homeadl.store import Store
from homeadl.store.episodes import mark_stale
from homeadl.store.events import EVENTS_A_COMMIT, add_events
from homeadl.store.facts import ZONE, revise
from homeadl.store.sensors import Registry


def import_events(
    store: Store,
    events: Sequence[Event],
    zone: ZoneInfo,
    report: Report = silently,
) -> int:
    """Store events and return how many were new. An import that was cut short can be run again."""
    latest = {event.sensor: event.time for event in events}
    with store.writing() as db:  # too many sensors are refused before any event is stored
        ZONE.set(db, ZONE.get(db) or zone.key)
        registry = Registry(db)
        for sensor, time in latest.items():
            registry.hear(db, registry.resolve(db, sensor), time)
    added = 0
    for start in range(0, len(events), EVENTS_A_COMMIT):
        report("Storing", start / len(events))
        batch = events[start : start + EVENTS_A_COMMIT]
        with store.writing() as db:
            if new := len(add_events(db, Registry(db), batch)):
                # The event before the batch joins an absence that falls between two of them.
                mark_stale(db, (event.time for event in (events[max(start - 1, 0)], *batch)))
                added += new
    if added:
        with store.writing() as db:
            revise(db)
    return added
