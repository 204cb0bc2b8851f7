"""Windows that would suit the times at which doses have been taken."""

from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta, tzinfo

from msgspec import Struct

from homeadl.events.times import to_datetime
from homeadl.medication.windows import Window

FEWEST_DAYS = 3
SMALLEST_SHARE = 0.4

# In minutes, as is everything below.
_DAY = 24 * 60
_STEP = 15
_CORE = 90  # a habit is looked for this far either side of a time of day,
_SPREAD = 120  # its window reaches no further than this,
_APART = 240  # and the next habit lies beyond this
_SHORTEST = 60
_NAMES = {4: "night", 11: "morning", 15: "midday", 17: "afternoon", 22: "evening", 24: "night"}

_Intake = tuple[date, int]


class Suggestion(Struct, frozen=True):
    """A window that holds an intake on ``days`` out of ``of_days``."""

    window: Window
    days: int
    of_days: int


def suggest(times: Iterable[int], zone: tzinfo) -> list[Suggestion]:
    """A window for each time of day that has an intake on many of the days that have any."""
    faces = (to_datetime(moment, zone) for moment in sorted(times))
    intakes = [(face.date(), face.hour * 60 + face.minute) for face in faces]
    with_any = {day for day, _ in intakes}
    of_days = (max(with_any) - min(with_any)).days + 1 if with_any else 0
    habits = sorted(_habits(intakes, max(FEWEST_DAYS, SMALLEST_SHARE * len(with_any))))
    suggestions: list[Suggestion] = []
    names: list[str] = []
    for middle, offsets in habits:
        tail = len(offsets) // 10
        early, late = offsets[tail] // _STEP * _STEP, (offsets[-1 - tail] // _STEP + 1) * _STEP
        late = min(max(late, early + _SHORTEST), _SPREAD)
        early = min(early, late - _SHORTEST)
        names.append(next(name for hour, name in _NAMES.items() if middle < hour * 60))
        count = names.count(names[-1])
        name = f"{names[-1]} {count}" if count > 1 else names[-1]
        days = min(sum(early <= offset <= late for offset in offsets), of_days)
        window = Window(name, _clock(middle + early), _clock(middle + late))
        suggestions.append(Suggestion(window, days, of_days))
    return suggestions


def _habits(intakes: list[_Intake], needed: float) -> Iterator[tuple[int, list[int]]]:
    """The busiest times of day, each with its sorted offsets, one a day."""
    middles = list(range(0, _DAY, _STEP))

    def weight(middle: int) -> tuple[int, int]:
        near = _around(intakes, middle, _CORE)
        return len(near), -sum(map(abs, near))

    weights = {middle: weight(middle) for middle in middles}
    while middles and weights[best := max(middles, key=weights.__getitem__)][0] >= needed:
        yield best, _around(intakes, best, _SPREAD - 1)
        middles = [middle for middle in middles if abs(_offset(middle, best)) >= _APART]


def _around(intakes: list[_Intake], middle: int, radius: int) -> list[int]:
    """For each day, how far its closest intake lies from ``middle``, if within ``radius``."""
    closest: dict[date, int] = {}
    for day, minute in intakes:
        if abs(offset := _offset(minute, middle)) <= radius:
            own_day = day + timedelta((minute - offset) // _DAY)
            closest[own_day] = min(offset, closest.get(own_day, offset), key=abs)
    return sorted(closest.values())


def _offset(minute: int, middle: int) -> int:
    return (minute - middle + _DAY // 2) % _DAY - _DAY // 2


def _clock(minute: int) -> time:
    return time(*divmod(minute % _DAY, 60))
