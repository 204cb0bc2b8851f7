"""A dose as people prescribe it: a name, a stretch of the clock face and some weekdays."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import combinations, product

from msgspec import Struct
from msgspec.structs import replace

from homeadl.errors import InputError
from homeadl.events.times import HOUR, from_datetime

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
EVERY_DAY = tuple(range(7))
MOST_WINDOWS = 24
LONGEST_OVERNIGHT = 12 * HOUR

_NAME = re.compile(r"\w[^/=]{0,39}")
_CLOCK = re.compile(r"([01]?\d|2[0-3]|24(?=[:.]00))[:.]([0-5]\d)(:00)?")
_WINDOW = re.compile(r"([^=]+)=([^-\N{EN DASH}]+)[-\N{EN DASH}]([^@]+)(?:@(.+))?")
_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Window(Struct, frozen=True):
    """When one dose is due. It closes on the next day if ``closes`` comes before ``opens``.

    ``weekdays`` count from 0 for Monday, and are the days on which the window opens.
    """

    name: str
    opens: time
    closes: time
    weekdays: tuple[int, ...] = EVERY_DAY
    pillboxes: tuple[str, ...] = ()

    def __str__(self) -> str:
        days = ",".join(WEEKDAYS[day] for day in self.weekdays)
        only = f"@{days}" if len(self.weekdays) < len(EVERY_DAY) else ""
        return f"{self.name}={self.opens:%H:%M}-{self.closes:%H:%M}{only}"

    def on(self, day: date, zone: tzinfo) -> tuple[int, int]:
        """When it opens and closes. A time that the clocks skip is read as if they had not."""
        opens = datetime.combine(day, self.opens, zone)
        closes = datetime.combine(day + timedelta(self.closes <= self.opens), self.closes, zone)
        start, end = from_datetime(opens), from_datetime(closes)
        return start, end if end > start else start + (closes - opens) // timedelta.resolution


def parse_clock(text: str) -> time:
    """A time on a 24-hour clock.

    >>> parse_clock("8:05"), parse_clock("24:00")
    (datetime.time(8, 5), datetime.time(0, 0))
    """
    if not (match := _CLOCK.fullmatch(text.strip())):
        raise InputError(f"{text!r} is no time of day; write it as HH:MM, such as 20:30")
    return time(int(match[1]) % 24, int(match[2]))


def parse_window(text: str) -> Window:
    """Read ``NAME=HH:MM-HH:MM``, perhaps with weekdays.

    >>> print(parse_window("night=23:00-1:00@Fri-Mon,wed"))
    night=23:00-01:00@mon,wed,fri,sat,sun
    """
    if not (match := _WINDOW.fullmatch(text)):
        raise InputError(f"{text!r} is no dose; write it as morning=07:00-09:00")
    name, opens, closes, days = match.groups()
    weekdays = _parse_weekdays(days) if days else EVERY_DAY
    return Window(name.strip(), parse_clock(opens), parse_clock(closes), weekdays)


def read_windows(doses: Sequence[str], pillboxes: Sequence[str]) -> list[Window]:
    """Read doses, and give them their pill boxes: ``SENSOR`` for all, ``DOSE=SENSOR`` for one."""
    windows = [parse_window(dose) for dose in doses]
    check_windows(windows)
    boxes: dict[str, list[str]] = {window.name.casefold(): [] for window in windows}
    for text in pillboxes:
        dose, _, sensor = (part.strip() for part in text.rpartition("="))
        if not sensor or (dose and dose.casefold() not in boxes):
            raise InputError(f"{text!r} is no pill box; name a sensor, or DOSE=SENSOR for one dose")
        for name in [dose.casefold()] if dose else boxes:
            boxes[name].append(sensor)
    return [replace(window, pillboxes=tuple(boxes[window.name.casefold()])) for window in windows]


def _parse_weekdays(text: str) -> tuple[int, ...]:
    days: set[int] = set()
    for run in text.split(","):
        first, _, last = run.partition("-")
        start, end = _parse_weekday(first), _parse_weekday(last or first)
        days.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return tuple(sorted(days))


def _parse_weekday(text: str) -> int:
    word = text.strip().lower()
    for number, name in enumerate(_DAY_NAMES):
        if len(word) > 1 and name.startswith(word):
            return number
    raise InputError(f"{text!r} is no weekday; use {', '.join(WEEKDAYS)}")


def check_windows(windows: Sequence[Window]) -> None:
    """Refuse what would give a misleading status."""
    if len(windows) > MOST_WINDOWS:
        raise InputError(f"a schedule holds at most {MOST_WINDOWS} doses; join some of them")
    for window in windows:
        _check(window)
    for one, other in combinations(windows, 2):
        if one.name.casefold() == other.name.casefold():
            raise InputError(f"two doses are called {one.name!r}; give each a name of its own")
        if any(a < d and c < b for (a, b), (c, d) in product(_week_of(one), _week_of(other))):
            raise InputError(
                f"{one} and {other} overlap, so no sensor could tell them apart; make them one dose"
            )


def _check(window: Window) -> None:
    if not (_NAME.fullmatch(window.name) and window.name.isprintable()):
        raise InputError(
            f"{window.name[:50]!r} cannot name a dose; begin with a letter or digit, "
            "and use at most 40 characters, without / or ="
        )
    if not window.weekdays or not set(window.weekdays) <= set(EVERY_DAY):
        raise InputError(f"{window.name!r} is due on no weekday; choose at least one")
    opens, closes = window.on(date(2001, 1, 1), UTC)
    if window.closes <= window.opens and closes - opens > LONGEST_OVERNIGHT:
        raise InputError(f"{window} would last into the next day; put the earlier time first")


def _week_of(window: Window) -> Iterable[tuple[int, int]]:
    days = (date(2001, 1, number) for number in range(1, 9))
    return [window.on(day, UTC) for day in days if day.weekday() in window.weekdays]


def find_pillbox(name: str, sensors: Iterable[str]) -> str | None:
    """The one sensor that ``name`` means: people leave out the room, and ignore letter case.

    >>> find_pillbox("d007", ["Kitchen/Cabinet-D007", "Kitchen/Stove-M014"])
    'Kitchen/Cabinet-D007'
    """
    names = list(sensors)
    ending = re.compile(rf"(^|[/.-]){re.escape(name)}$", re.IGNORECASE)
    found = [name] if name in names else [sensor for sensor in names if ending.search(sensor)]
    return found[0] if len(found) == 1 else None
