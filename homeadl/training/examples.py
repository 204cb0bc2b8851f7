"""Which events a model learns from, how much each counts, and which are held out together."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from homeadl.errors import ModelError
from homeadl.events import SensorKind
from homeadl.events.activities import GROUPS
from homeadl.events.times import DAY, HOUR
from homeadl.recognition.arrays import Bools, Floats, Ints, Table
from homeadl.recognition.ballot import Method
from homeadl.recognition.features import MOST_SLOTS
from homeadl.training.record import UNLABELLED, Record

FOLDS = 3
NEVER_HELD_OUT = -1
MOST_ACTIVITIES = 200

_DAYS_FOR_OWN = 3
_FEWEST_SPANS_TO_TUNE = 60
_MOST_ROWS, _MOST_CELLS = 80_000, 60_000_000
_HOLD = 0.3  # time counts this much beside events
_BALANCE = 0.4  # 0 would leave activities as common as they are, and 1 make them all equal
_UNLABELLED = 0.25  # an unlabelled event of a labelled day, against a labelled one
_UNASKED = 0.35  # all unlabelled events together, against a few answers together


@dataclass(frozen=True)
class Examples:
    """Chosen ``rows`` of some records, and for each row, in one run over all of them:

    its ``time``; its ``label``, a place in ``activities`` or UNLABELLED; its ``weight``, the
    chance that a tree draws it; and its ``fold``. The first ``named`` activities are in use.
    """

    method: Method
    activities: tuple[str, ...]
    named: int
    sensors: tuple[str, ...]
    records: Sequence[Record]
    rows: Sequence[Ints]
    time: Ints
    label: Ints
    weight: Floats
    fold: Ints

    def table(self, describe: Callable[[Ints, Ints], Table]) -> Table:
        """The features of every row."""
        pieces = zip(self.records, self.rows, strict=True)
        return np.concatenate(
            [table for one, rows in pieces for table in one.tables(rows, self.sensors, describe)]
        )


def gather(records: Sequence[Record], rng: np.random.Generator) -> Examples:
    """The examples in one home's records, for the method that its labels are enough for."""
    records = sorted((one for one in records if one.labelled.any()), key=lambda one: one.times[-1])
    names = sorted({one.labels[n] for one in records for n in np.unique(one.label[one.labelled])})
    if not names:
        raise ModelError("no event has a label; correct a few episodes, or use a labelled log")
    if len(names) > MOST_ACTIVITIES:
        raise ModelError(
            f"the labels name {len(names):,} activities, and a model takes {MOST_ACTIVITIES}; "
            "check that the last column holds the label"
        )
    sensors = _sensors(records)
    own = sum(_full_days(one)[0] for one in records) >= _DAYS_FOR_OWN
    if own:
        records = [one.keeping(one.fired_by(set(sensors))) for one in records]
    label = np.concatenate([numbered(one, names) for one in records])
    labelled = label != UNLABELLED
    weight = np.concatenate([1 + _HOLD * holds(one) for one in records])
    if own:
        weight *= np.bincount(label + 1)[label + 1] ** -_BALANCE
        gaps = np.concatenate([_telling_gaps(one) for one in records])
        weight[~labelled] = gaps[~labelled] * _UNLABELLED * np.median(weight[labelled])
    elif not labelled.all():
        weight[~labelled] *= _UNASKED * weight[labelled].sum() / weight[~labelled].sum()

    most = min(_MOST_ROWS, _MOST_CELLS // (400 + 17 * min(len(sensors), MOST_SLOTS)))
    chosen, weight, recent = _thin(weight, labelled, most, rng)
    fold = np.full(len(chosen), NEVER_HELD_OUT)
    spans = np.concatenate([one.firsts for one in records]).cumsum()[chosen]
    if spans[-1] - spans[recent] >= _FEWEST_SPANS_TO_TUNE:
        fold[recent:] = (spans[recent:] - spans[recent]) * FOLDS // (spans[-1] - spans[recent] + 1)
    starts = np.cumsum([0, *(len(one.times) for one in records)])
    parts = np.split(chosen, chosen.searchsorted(starts[1:-1]))
    return Examples(
        Method.OWN if own else Method.ADAPTED,
        (*names, *(group for group in GROUPS if group not in names)),
        len(names),
        sensors,
        records,
        [part - start for part, start in zip(parts, starts, strict=False)],
        np.concatenate([one.times for one in records])[chosen],
        label[chosen],
        weight,
        fold,
    )


def numbered(record: Record, names: Sequence[str]) -> Ints:
    """Each event's label as a place in ``names``."""
    places = [names.index(name) if name in names else UNLABELLED for name in record.labels]
    return np.array([*places, UNLABELLED])[record.label]


def holds(record: Record) -> Floats:
    """How long each event's label holds, up to an hour, against the mean.

    An hour asleep is a single event, which a forest would otherwise hardly notice.
    """
    held: Ints = np.diff(record.times, append=record.times[-1]).clip(0, HOUR)
    return held / (float(held.mean()) + 1)


def sample(weight: Floats, count: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """About ``count`` rows, drawn by weight, and the number of rows that each stands for."""
    if np.count_nonzero(weight) <= count:
        chance = (weight > 0).astype(np.float64)
    else:
        chance = np.minimum(weight * (count / weight.sum()), 1)
    rows = np.flatnonzero(rng.random(len(weight)) < chance)
    return rows, 1 / chance[rows]


def _thin(
    weight: Floats, labelled: Bools, most: int, rng: np.random.Generator
) -> tuple[Ints, Floats, int]:
    """At most about ``most`` rows, their weights, and from where on no labelled one is left out.

    The newest labels are all kept, as they say most about tomorrow, and weigh at least as much
    as all the older ones together.
    """
    with_label = np.flatnonzero(labelled)
    newest = with_label if len(with_label) <= most else with_label[-most * 2 // 3 :]
    others = weight.copy()
    others[newest] = 0
    rest, stands_for = sample(others, max(most - len(newest), most // 8), rng)
    weight = weight.copy()
    weight[rest] *= stands_for
    if len(rest):
        weight[rest] *= min(weight[newest].sum() / weight[rest].sum(), 1)
    chosen = np.union1d(rest, newest)
    return chosen, weight[chosen], int(chosen.searchsorted(newest[0]))


def _sensors(records: Sequence[Record]) -> tuple[str, ...]:
    """The sensors with a labelled event. Doors and pill boxes say much, and so come first."""
    counts: Counter[str] = Counter()
    telling = set()
    for record in records:
        for sensor, count in record.sensors(record.labelled):
            counts[sensor.name] += count
            if sensor.kind in (SensorKind.DOOR, SensorKind.ITEM, SensorKind.BED):
                telling.add(sensor.name)
    return tuple(sorted(counts, key=lambda n: (-counts[n] * (30 if n in telling else 1), n)))


def _full_days(record: Record) -> tuple[int, Bools]:
    """How many days are labelled from morning to night, and which events lie in them."""
    hours, hour = np.unique((record.times - record.times[0]) // HOUR, return_inverse=True)
    _, day_of_hour = np.unique(hours // (DAY // HOUR), return_inverse=True)
    day = day_of_hour[hour]
    share = np.bincount(day, record.labelled) / np.bincount(day)
    diary = (share >= 0.95) | ((share >= 0.5) & (np.bincount(day, record.firsts) >= 15))
    full = diary & (np.bincount(day_of_hour) >= 6)
    return int(full.sum()), full[day]


def _telling_gaps(record: Record) -> Bools:
    """Where a missing label says "ask the starter": on full days, and at sensors new since."""
    _, full = _full_days(record)
    return full | ~record.fired_by({sensor.name for sensor, _ in record.sensors(full)})
