"""From a table's rows, in whatever order and with whatever holes, to recordings."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from homeadl.errors import InputError
from homeadl.wearable.arrays import Floats, Ints
from homeadl.wearable.recordings import Dataset, Recording
from homeadl.wearable.sampling import LONGEST_PAUSE_S

_SHORTEST_RUN = 10  # samples; if time starts anew more often, the rows are shuffled


def dataset_of(name: str, rows: pd.DataFrame, channels: Sequence[str]) -> Dataset:
    """Gather rows of ``time``, ``channels`` and perhaps ``subject``, ``trial`` and ``label``."""
    labels = rows.get("label", pd.Series(None, index=rows.index, dtype=object))
    activity, activities = pd.factorize(labels, sort=True)
    time, values = rows["time"].to_numpy(float), rows[list(channels)].to_numpy(np.float32)
    whose = rows.assign(subject=rows.get("subject", ""), trial=rows.get("trial", ""))
    recordings = []
    groups = whose.groupby(["subject", "trial"], sort=False, dropna=False, observed=True).indices
    for own in sorted(groups.values(), key=lambda own: own[0]):
        for run in _in_order(time, np.asarray(own)):
            filled = _filled(time[run], values[run])
            whole = ~np.isnan(filled).any(axis=1) & (np.diff(time[run], prepend=-np.inf) > 0)
            if whole.sum() > 1:
                subject, kept = str(whose["subject"].iat[run[0]]), run[whole]
                recordings.append(Recording(subject, time[kept], filled[whole], activity[kept]))
    if not recordings:
        raise InputError(
            f"{name} has no two moments with all of {', '.join(channels)}; "
            "check its time column, and remove channels that are mostly empty"
        )
    return Dataset(name, tuple(channels), tuple(map(str, activities)), recordings)


def at_times(wanted: Floats, time: Floats, values: Floats) -> Floats:
    """One channel at other times: interpolated, but not across a gap, where it is NaN."""
    if not len(time):
        return np.full(len(wanted), np.nan)
    after = np.searchsorted(time, wanted).clip(max=len(time) - 1)
    before = (np.searchsorted(time, wanted, "right") - 1).clip(min=0)
    span = np.maximum(time[after], wanted) - np.minimum(time[before], wanted)
    return np.where(span <= LONGEST_PAUSE_S, np.interp(wanted, time, values), np.nan)


def _in_order(time: Floats, rows: Ints) -> Iterator[Ints]:
    """A new recording begins wherever the clock starts again."""
    restarts = np.flatnonzero(np.diff(time[rows]) < -LONGEST_PAUSE_S) + 1
    shuffled = len(restarts) * _SHORTEST_RUN > len(rows)
    for run in [rows] if shuffled else np.split(rows, restarts):
        yield run[np.argsort(time[run], kind="stable")]


def _filled(time: Floats, values: Floats) -> Floats:
    known = np.isfinite(values)
    for column in np.flatnonzero(~known.all(axis=0)):
        has = known[:, column]
        values[~has, column] = at_times(time[~has], time[has], values[has, column])
    return values
