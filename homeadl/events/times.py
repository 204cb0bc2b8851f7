"""Time is an integer: microseconds since 1970, UTC. Days and clock faces belong to a zone."""

import time
from datetime import UTC, date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from homeadl.errors import SettingsError

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
EVER, NEVER = -(2**62), 2**62  # before and after every time

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)


def wall_clock() -> int:
    """The present. Only the edges ask; everything else takes the time as an argument."""
    return time.time_ns() // 1000


def from_datetime(moment: datetime) -> int:
    """The time of a datetime that knows its zone."""
    return (moment - _EPOCH) // _TICK


def to_datetime(moment: int, zone: tzinfo) -> datetime:
    """What the home's clock showed at ``moment``."""
    return (_EPOCH + timedelta(microseconds=moment)).astimezone(zone)


def iso(moment: int, zone: tzinfo) -> str:
    """ISO 8601 with an offset, as topics carry it.

    >>> iso(90 * SECOND, UTC)
    '1970-01-01T00:01:30+00:00'
    """
    return to_datetime(moment, zone).isoformat()


def day_of(moment: int, zone: tzinfo) -> date:
    """The local day that holds ``moment``."""
    return to_datetime(moment, zone).date()


def day_bounds(day: date, zone: tzinfo) -> tuple[int, int]:
    """A local day's start and the next one's: 23 or 25 hours apart when the clocks change.

    >>> start, end = day_bounds(date(2024, 10, 27), ZoneInfo("Europe/Berlin"))
    >>> (end - start) // HOUR
    25
    """
    midnight = datetime(day.year, day.month, day.day, tzinfo=zone)
    return from_datetime(midnight), from_datetime(midnight + timedelta(days=1))


def zone_named(name: str) -> ZoneInfo:
    """The IANA zone called ``name``."""
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise SettingsError(
            f"timezone: {name!r} is no IANA zone; use a name such as Europe/Berlin"
        ) from error
