"""When doses were taken, against their windows: the days run across, and the clock runs down."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, tzinfo

from homeadl.events.times import to_datetime
from homeadl.medication import Dose

FEWEST_DAYS = 7


@dataclass(frozen=True)
class Column:
    """One day of a plot. Places are in per cent; a dot is a place and whether it is a guess."""

    dose: Dose
    left: float
    opens: float
    closes: float
    dots: list[tuple[float, bool]]


@dataclass(frozen=True)
class Plot:
    """One dose through the days. ``hours`` gives the place of each hour that is named."""

    name: str
    width: float
    hours: dict[float, int]
    columns: list[Column]


def dose_times(doses: Iterable[Dose], zone: tzinfo) -> list[Plot]:
    """A plot for each dose that has a time to show."""
    by_name = defaultdict(list)
    for dose in doses:
        by_name[dose.slot.name].append(dose)
    return [_plot(own, zone) for own in by_name.values() if any(map(_dots, own))]


def _plot(doses: list[Dose], zone: tzinfo) -> Plot:
    def hour(time: int, day: date) -> float:
        wall = to_datetime(time, zone)
        return (wall.date() - day).days * 24 + wall.hour + wall.minute / 60

    seen = [
        hour(time, dose.slot.day)
        for dose in doses
        for time in (dose.slot.opens, dose.slot.closes, *(time for time, _ in _dots(dose)))
    ]
    top, bottom = math.floor(min(seen) - 0.25), math.ceil(max(seen) + 0.25)
    first = doses[0].slot.day
    width = 100 / max((doses[-1].slot.day - first).days + 1, FEWEST_DAYS)

    def place(time: int, day: date) -> float:
        return round(100 * (hour(time, day) - top) / (bottom - top), 1)

    columns = [
        Column(
            dose,
            (dose.slot.day - first).days * width,
            place(dose.slot.opens, dose.slot.day),
            place(dose.slot.closes, dose.slot.day),
            [(place(time, dose.slot.day), guess) for time, guess in _dots(dose)],
        )
        for dose in doses
    ]
    named = range(top, bottom + 1, math.ceil((bottom - top) / 4))
    hours = {100 * (hour - top) / (bottom - top): hour % 24 for hour in named}
    return Plot(doses[0].slot.name, width, hours, columns)


def _dots(dose: Dose) -> list[tuple[int, bool]]:
    return [(i.time, not dose.confirmed) for i in dose.direct or dose.inferred if i.timed]
