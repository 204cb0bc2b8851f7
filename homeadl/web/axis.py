"""A day as a line from midnight to midnight, and its place in the week."""

from bisect import bisect_right
from datetime import date, datetime, timedelta, tzinfo

from homeadl.events.times import HOUR, from_datetime


def monday_of(day: date) -> date:
    """The day on which the week of ``day`` begins."""
    return day - timedelta(days=day.weekday())


class Axis:
    """Where times lie along a day, in per cent of its width.

    The line follows the clock face, so that 08:00 is in the same place on every day. An hour that
    the clocks skip has no time in it, and one that they repeat holds both passes.

    >>> from zoneinfo import ZoneInfo
    >>> long = Axis(date(2024, 10, 27), ZoneInfo("Europe/Berlin"))
    >>> long.hours, long.at(long.start + 13 * HOUR), long.changed_hour
    (25.0, 50.0, 2)
    """

    def __init__(self, day: date, zone: tzinfo) -> None:
        midnight = datetime(day.year, day.month, day.day, tzinfo=zone)
        self.day = day
        self.strikes = [from_datetime(midnight + timedelta(hours=hour)) for hour in range(25)]
        self.start, self.end = self.strikes[0], self.strikes[-1]
        self.hours = (self.end - self.start) / HOUR
        self.changed_hour = next(
            (hour for hour in range(24) if self.strikes[hour + 1] - self.strikes[hour] != HOUR),
            None,
        )

    def minute(self, time: int) -> int:
        """The minute of the clock face for ``time``, or the nearer end for one on another day."""
        if not self.start < time < self.end:
            return 0 if time <= self.start else 1440
        hour = bisect_right(self.strikes, time) - 1
        struck = self.strikes[hour]
        return 60 * hour + 60 * (time - struck) // (self.strikes[hour + 1] - struck)

    def at(self, time: int) -> float:
        """The place of ``time``."""
        return round(self.minute(time) / 14.4, 2)

    def stretch(self, start: int, end: int) -> tuple[float, float]:
        """The place and the width of a span."""
        left = self.at(start)
        return left, round(self.at(end) - left, 2)

    def within(self, start: int, end: int) -> int:
        """How much of a span lies on this day."""
        return max(0, min(end, self.end) - max(start, self.start))
