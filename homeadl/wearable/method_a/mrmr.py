"""Greedy selection of features that are relevant to the class, and unlike each other."""

from collections.abc import Callable
from typing import Any

import numpy as np

from homeadl.wearable.arrays import Floats, Ints, Mask, Scale
from homeadl.wearable.method_a.mic import mic, mic_with_classes
from homeadl.wearable.selectors import Selector


class _Greedy(Selector):
    """Adds the feature whose relevance, less its mean redundancy with those chosen, is greatest."""

    n_features: int

    def _rank(self, relevance: Floats, redundancy: Callable[[int, Ints], Floats]) -> Mask:
        self.relevance_ = relevance
        order = [int(relevance.argmax())]
        total = np.zeros(len(relevance))
        while len(order) < min(self.n_features, len(relevance)):
            left = np.setdiff1d(np.arange(len(relevance)), order)
            total[left] += redundancy(order[-1], left)
            order.append(int(left[np.argmax(relevance[left] - total[left] / len(order))]))
        self.order_ = np.array(order)
        return np.isin(np.arange(len(relevance)), order)


class PlainMRMR(_Greedy):
    """mRMR (Peng, Long and Ding, 2005): mutual information, over ``bins`` of equal count.

    After ``fit``, ``order_`` holds the chosen columns, best first.
    """

    def __init__(
        self, n_features: int = 50, bins: int = 8, max_samples: int = 3000, random_state: Any = 0
    ) -> None:
        self.n_features = n_features
        self.bins = bins
        self.max_samples = max_samples
        self.random_state = random_state

    def _choose(self, X: Floats, classes: Ints, people: Any, random: np.random.Generator) -> Mask:
        edges = np.quantile(X, np.arange(1, self.bins) / self.bins, axis=0)
        binned = (edges[:, None, :] < X).sum(axis=0).T
        return self._rank(
            _mutual_information(binned, classes),
            lambda last, left: _mutual_information(binned[left], binned[last]),
        )


class FusedMRMR(_Greedy):
    """mRMR by D - R + M, where dependence is the mean of MIC and a linear correlation.

    D is a feature's dependence on the class, and R its mean dependence on the features chosen.
    M is that mean again within each class, or 0 without ``conditional``. After ``fit``, ``order_``
    holds the chosen columns, best first.

    >>> random = np.random.default_rng(0)
    >>> classes = np.arange(300) % 3
    >>> noise, first, second = random.normal(size=(3, 300)) / 9
    >>> first, second = first + (classes == 0), second + (classes == 1)
    >>> X = np.column_stack([noise, first, first, second])
    >>> FusedMRMR(n_features=2).fit(X, classes).get_support()
    array([False,  True, False,  True])
    """

    def __init__(
        self,
        n_features: int = 50,
        conditional: bool = False,
        clump_factor: int = 4,
        max_samples: int = 480,
        random_state: Any = 0,
    ) -> None:
        self.n_features = n_features
        self.conditional = conditional
        self.clump_factor = clump_factor
        self.max_samples = max_samples
        self.random_state = random_state

    def _choose(self, X: Floats, classes: Ints, people: Any, random: np.random.Generator) -> Mask:
        by_class = [X[classes == each] for each in np.unique(classes)]

        def redundancy(last: int, left: Ints) -> Floats:
            overall = self._dependence(X, last, left)
            for rows in by_class if self.conditional else ():
                overall -= self._dependence(rows, last, left) * len(rows) / len(X)
            return overall

        nonlinear = mic_with_classes(X.T, classes)
        return self._rank((nonlinear + correlation_ratio(X, classes)) / 2, redundancy)

    def _dependence(self, X: Floats, last: int, left: Ints) -> Floats:
        unit = Scale.standard(X)(X)
        linear = np.abs(unit[:, last] @ unit[:, left]) / len(X)
        return np.asarray((mic(X.T[left], X.T[last], self.clump_factor) + linear) / 2)


def correlation_ratio(X: Floats, classes: Ints) -> Floats:
    """Each column's Pearson correlation with the classes, numbered to suit that column best."""
    unit = Scale.standard(X)(X)
    members = classes == np.unique(classes)[:, None]
    explained = ((members @ unit) ** 2 / members.sum(axis=1, keepdims=True)).sum(axis=0)
    return np.asarray(np.sqrt(explained / len(X)))


def _mutual_information(features: Ints, other: Ints) -> Floats:
    shape = (len(features), int(features.max()) + 1, int(other.max()) + 1)
    cells = (np.arange(shape[0])[:, None] * shape[1] + features) * shape[2] + other
    joint = np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape) / len(other)
    apart = joint.sum(axis=1, keepdims=True) * joint.sum(axis=2, keepdims=True)
    ratio = np.divide(joint, apart, out=np.ones(shape), where=joint > 0)
    return np.asarray((joint * np.log(ratio)).sum(axis=(1, 2)))
