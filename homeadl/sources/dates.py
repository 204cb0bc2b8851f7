"""Dates and times as loggers and spreadsheets spell them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache

from homeadl.errors import InputError
from homeadl.events.times import HOUR, MINUTE, SECOND, from_datetime, to_datetime

YEARS = range(1900, 2200)

_NAME = r"[A-Za-z]{3,9}\.?"
_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?"
    r"|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[/.]\d\d?[/.]\d\d"
    rf"|\d\d?\.?[- ]{_NAME}[- ]\d\d(?:\d\d)?|{_NAME} \d\d?,? \d{{4}}"
)
_BETWEEN = r"""[ \t\xa0",;|]"""
# A comma starts the fraction only where commas do not separate the fields.
_SECOND = r"""[0-5]\d(?:\.\d+|,\d+(?=["\t;]|[^,]*$))?"""
_ZONE = r"Z| ?(?:UTC|GMT|[+-]\d\d:?\d\d)|[+-]\d\d"
_STAMP = re.compile(
    rf"""[ \t"\ufeff]*(({_DATE})(?:T|{_BETWEEN}{{1,8}})\d\d?:\d\d)(?::({_SECOND}))?"""
    rf"""((?:[ \u202f]?[AaPp][Mm])?(?:{_ZONE})?)(?={_BETWEEN}|$)"?""",
    re.ASCII,
)
_CLOCK = re.compile(r"(\d\d?):(\d\d)\s?([AP]M)? ?(.*)$")
_AMBIGUOUS = "the date {} could be day/month or month/day; save dates as YYYY-MM-DD"
_MONTHS = "january february march april may june july august september october november december"


class WallClock:
    """Turns what a home's clock showed into times, given the readings in their order.

    Each autumn the clock shows one hour twice. A step back within that hour means its second pass.
    """

    _JITTER = 2 * MINUTE  # loggers step back this far on any day

    def __init__(self, zone: tzinfo) -> None:
        self.zone = zone
        self._last = 0

    def read(self, face: datetime) -> int:
        """The time of the next reading. One that has an offset is taken at its word."""
        moment = from_datetime(face if face.tzinfo else face.replace(tzinfo=self.zone))
        if not face.tzinfo and moment + self._JITTER < self._last < moment + 2 * HOUR:
            moment = max(moment, from_datetime(face.replace(tzinfo=self.zone, fold=1)))
        self._last = moment
        return moment


class Timestamps:
    """Reads a file's times, in order. With ``offsets`` off, only the clock face counts.

    >>> times = Timestamps(WallClock(UTC), day_first=True)
    >>> times.read("1970-01-02T01:00:00.5+01:00"), times.split("02/01/1970;12:00 AM;Hall;ON")
    (86400500000, (86400000000, ';Hall;ON'))
    """

    def __init__(
        self, clock: WallClock, *, day_first: bool | None = None, offsets: bool = True
    ) -> None:
        self._clock, self._day_first, self._offsets = clock, day_first, offsets
        self._minute, self._suffix, self._start = "", "", 0

    def split(self, line: str) -> tuple[int, str]:
        """The time at the start of ``line``, and the rest of it."""
        match = _STAMP.match(line)
        if not match:
            raise InputError(
                f"no date and time such as 2024-03-05 07:10:02 in {line[:40].strip()!r}"
            )
        minute, _, second, suffix = match.groups("0")
        if minute != self._minute or suffix != self._suffix:  # most lines share their minute
            face = _minute_of(match, self._day_first)
            self._start = self._clock.read(face if self._offsets else face.replace(tzinfo=None))
            self._minute, self._suffix = minute, suffix
        return self._start + round(float(second.replace(",", ".")) * SECOND), line[match.end() :]

    def read(self, text: str) -> int:
        """The time in a cell that holds nothing else."""
        moment, rest = self.split(text)
        if rest.strip():
            raise InputError(f"{text[:60]!r} is no time; write it as 2024-03-05 07:10:02")
        return moment


def parse_time(text: str, zone: tzinfo | WallClock) -> int:
    """One time, with or without an offset."""
    return Timestamps(zone if isinstance(zone, WallClock) else WallClock(zone)).read(text)


def format_time(moment: int, zone: tzinfo) -> str:
    """What the home's clock showed, with an offset only if it showed that twice."""
    minute, within = divmod(moment, MINUTE)
    face, offset = _format_minute(minute, zone)
    return f"{face}:{within // SECOND:02}.{within % SECOND:06}{offset}"


@lru_cache(maxsize=4)
def _format_minute(minute: int, zone: tzinfo) -> tuple[str, str]:
    face = to_datetime(minute * MINUTE, zone)
    text = face.isoformat(" ", "minutes")
    twice = face.utcoffset() != face.replace(fold=1 - face.fold).utcoffset()
    return text[:16], text[16:] if twice else ""


def clock_face(line: str, day_first: bool | None) -> datetime | None:
    """The minute at the start of ``line`` as written, with its offset if it has one."""
    try:
        return _minute_of(match, day_first) if (match := _STAMP.match(line)) else None
    except InputError:
        return None


def day_comes_first(lines: Iterable[str], source: object = "") -> bool | None:
    """Whether the dates that start ``lines`` put the day before the month; None if they need not.

    Stops at the first date that tells, and raises if all of them could be read both ways,
    naming their ``source``.

    >>> day_comes_first(["03/05/2024 07:10", "03/13/2024 07:10"])
    False
    """
    doubt = None
    for count, line in enumerate(lines):
        if match := _STAMP.match(line):
            faces = [clock_face(line, order) for order in (True, False)]
            if any(faces) and not all(faces):
                return bool(faces[0])
            if faces[0] != faces[1]:
                doubt = doubt or match[2]
            elif faces[0] and not doubt and faces[0].day != faces[0].month:
                return None
        if count > 1000 and not doubt and not (match and "/" in match[2]):
            return None
    if doubt:
        raise InputError(f"{source}: {_AMBIGUOUS.format(doubt)}".removeprefix(": "))
    return None


def _minute_of(match: re.Match[str], day_first: bool | None) -> datetime:
    day = _date_of(match[2], day_first)
    clock = _CLOCK.search((match[1][len(match[2]) :] + match[4]).upper())
    assert clock
    hour, minute, half, offset = int(clock[1]), int(clock[2]), clock[3], clock[4]
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "PM" else 0)
    try:
        return datetime(day.year, day.month, day.day, hour, minute, tzinfo=_zone_of(offset))
    except ValueError as error:
        raise InputError(f"there is no such time as {match[0].strip()!r}") from error


def _zone_of(offset: str) -> tzinfo | None:
    if not offset or offset[0] not in "+-":
        return UTC if offset else None
    ahead = timedelta(hours=int(offset[1:3]), minutes=int(offset[3:].lstrip(":") or 0))
    return timezone(ahead if offset[0] == "+" else -ahead)


@lru_cache(maxsize=64)
def _date_of(text: str, day_first: bool | None) -> date:
    first, second, third = re.findall(r"\w+", text.lower())
    if first.isalpha():
        month, day, year = first, second, third
    elif len(first) == 4:
        year, month, day = first, second, third
    elif second.isalpha() or "." in text:  # nobody who writes dots puts the month first
        day, month, year = first, second, third
    else:
        if day_first is None and int(first) != int(second) and max(int(first), int(second)) <= 12:
            raise InputError(_AMBIGUOUS.format(text))
        swapped = int(first) > 12 if day_first is None else day_first
        day, month, year = (first, second, third) if swapped else (second, first, third)
    try:
        found = date(int(year) + (2000 if len(year) == 2 else 0), _month_of(month), int(day))
    except ValueError as error:
        raise InputError(f"there is no such date as {text}") from error
    if found.year not in YEARS:
        raise InputError(f"the date {text} is outside the years {YEARS[0]} to {YEARS[-1]}")
    return found


def _month_of(text: str) -> int:
    named = (n for n, month in enumerate(_MONTHS.split(), 1) if month.startswith(text))
    return int(text) if text.isdigit() else next(named, 0)
