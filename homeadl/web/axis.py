"""A day as a line from midnight to midnight."""

from bisect import bisect_right
from datetime import date, datetime, timedelta, tzinfo

from homeadl.events.times import HOUR, from_datetime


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

    def at(self, time: int) -> float:
        """The place of ``time``, or the nearer end for a time on another day."""
        if not self.start < time < self.end:
            return 0.0 if time <= self.start else 100.0
        hour = bisect_right(self.strikes, time) - 1
        struck, following = self.strikes[hour], self.strikes[hour + 1]
        return round((hour + (time - struck) / (following - struck)) / 0.24, 2)

    def stretch(self, start: int, end: int) -> tuple[float, float]:
        """The place and the width of a span."""
        left = self.at(start)
        return left, round(self.at(end) - left, 2)

    def within(self, start: int, end: int) -> int:
        """How much of a span lies on this day."""
        return max(0, min(end, self.end) - max(start, self.start))
