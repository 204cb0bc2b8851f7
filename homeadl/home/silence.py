"""Which sensors seem to have stopped working."""

from collections.abc import Iterable

from homeadl.events import Gap, GapCause, SensorKind
from homeadl.events.times import DAY, MINUTE
from homeadl.store.sensors import Registry

LONGEST_OUTAGE = 10 * MINUTE
LONGEST_QUIET = 3 * DAY

_USED_DAILY = (SensorKind.MOTION, SensorKind.BED)


def silent_sensors(registry: Registry, open_gaps: Iterable[Gap], now: int) -> dict[str, int]:
    """Since when each has been silent, by name.

    A sensor is silent if it is unavailable, or if it watches for people and has said nothing for
    days in which others spoke. A lamp left off, a radar on all night and a holiday are no faults.
    """
    watched = {known.sensor.name: known for known in registry.by_id.values() if not known.ignored}
    people = {
        name: known.heard
        for name, known in watched.items()
        if known.sensor.kind in _USED_DAILY and known.heard is not None
    }
    latest = min(now, max(people.values(), default=now))
    silent = {name: heard for name, heard in people.items() if latest - heard > LONGEST_QUIET}
    for gap in open_gaps:
        lasting = gap.cause is GapCause.SENSOR and now - gap.start >= LONGEST_OUTAGE
        if lasting and gap.subject in watched:
            silent.setdefault(gap.subject, gap.start)
    return dict(sorted(silent.items()))
