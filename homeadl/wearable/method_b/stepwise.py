"""Stepwise selection: add a variable, drop a variable, for as long as either matters."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.svm import SVC

from homeadl.wearable.arrays import Floats, Ints, Mask, Scale
from homeadl.wearable.selectors import Selector, held_out_accuracy


class StepwiseSelector(Selector):
    """Judges sets of standardised variables by the held-out accuracy of a Gaussian SVM.

    A variable enters if it adds ``min_gain``, and leaves if it no longer adds half of that.

    >>> X = np.random.default_rng(0).normal(size=(300, 4))
    >>> StepwiseSelector().fit(X, X[:, 1] + X[:, 3] > 0).get_support()
    array([False,  True, False,  True])
    """

    def __init__(
        self, C: float = 5, min_gain: float = 0.01, max_samples: int = 900, random_state: Any = 0
    ) -> None:
        self.C = C
        self.min_gain = min_gain
        self.max_samples = max_samples
        self.random_state = random_state

    def _choose(self, X: Floats, classes: Ints, people: Any, random: np.random.Generator) -> Mask:
        X = Scale.standard(X)(X)
        svm = SVC(C=self.C, gamma="auto")

        @cache
        def accuracy(columns: frozenset[int]) -> float:
            return held_out_accuracy(svm, X[:, sorted(columns)], classes, people) if columns else -1

        chosen: frozenset[int] = frozenset()
        while len(chosen) < X.shape[1]:
            more = max((chosen | {n} for n in range(X.shape[1]) if n not in chosen), key=accuracy)
            if accuracy(more) - accuracy(chosen) <= self.min_gain:
                break
            fewer = max((more - {n} for n in sorted(more)), key=accuracy)
            chosen = fewer if accuracy(more) - accuracy(fewer) < self.min_gain / 2 else more
        return np.isin(np.arange(X.shape[1]), list(chosen))
