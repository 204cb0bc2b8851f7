"""A forest for doses alone. Among thirty activities, a dose's few events are easily outvoted."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.tree import ExtraTreeClassifier

from homeadl.events.activities import MEDICINE, group_of
from homeadl.events.times import MINUTE
from homeadl.recognition.arrays import Bools, Floats, Ints
from homeadl.recognition.ballot import share_of_doses
from homeadl.recognition.forest import Forest
from homeadl.training.growth import Cut
from homeadl.training.pupil import Pupil
from homeadl.training.school import grow, silently

_DOSES = 0.08  # of the weight of everything else
_EDGE = 5 * MINUTE  # where a dose begins and ends is the labeller's whim, and is not learnt


class _Spotter(Pupil):
    """Shares a pupil's table, and learns which of its rows are ``taking`` medicine."""

    largest = Cut(trees=40, depth=30)
    draws = 5000

    def __init__(self, pupil: Pupil, taking: Bools) -> None:
        self.table, self._columns = pupil.table, pupil._columns
        self.examples = replace(pupil.examples, weight=_weights(pupil.examples.time, taking))
        self.classes, self._target = 2, taking.astype(np.int64)

    def _sapling(self, seed: int) -> Any:
        return ExtraTreeClassifier(max_features=0.2, random_state=seed)


def spot_doses(pupil: Pupil, seed: int, deadline: float) -> tuple[Forest | None, Ints | None]:
    """The dose forest, and each row's share from one that has not seen it; None without doses."""
    examples = pupil.examples
    medicine = [n for n, name in enumerate(examples.activities) if group_of(name) == MEDICINE]
    taking = np.isin(examples.label, medicine)
    if not taking.any():
        return None, None
    spotter = _Spotter(pupil, taking)
    whole, *folds = (one.cut(spotter.largest) for one in grow(spotter, seed, deadline, silently))
    shares = np.zeros(len(taking), dtype=np.int64)
    for number, forest in enumerate(folds):
        held = examples.fold == number
        shares[held] = share_of_doses(forest, pupil.table[held])
    return spotter.widened(whole), shares


def _weights(times: Ints, taking: Bools) -> Floats:
    """A short dose counts for nearly as much as a long one."""
    doses = np.sort(times[taking])
    beside = doses.searchsorted(times - _EDGE) < doses.searchsorted(times + _EDGE)
    weight = np.where(beside, 1e-6, 1.0)
    runs = np.diff(taking, prepend=False).cumsum()[taking]
    own = np.bincount(runs)[runs] ** -0.5
    weight[taking] = own * _DOSES * weight.sum() / own.sum()
    return weight
