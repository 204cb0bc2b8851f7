"""Classifiers that scikit-learn fits, and that are then plain arrays.

Each scores the classes that it was fitted on, which are numbered from 0 with none left out.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np

from homeadl.wearable.arrays import Floats, Ints, Scale

_FARTHEST = 6  # deviations; a value beyond any seen in training says no more than this


@dataclass(frozen=True)
class Ridge:
    """Least squares against +1 for a row's class and -1 for the others."""

    scale: Scale
    weights: Floats  # (features, classes)
    bias: Floats

    @classmethod
    def fit(cls, rows: Floats, classes: Ints, emphasis: Floats) -> Self:
        """The penalty is 1 for each column. ``emphasis`` stretches some, which lightens theirs."""
        from sklearn import linear_model

        scale = Scale.standard(rows)
        inputs = _bounded(scale, rows)
        inputs *= emphasis
        targets = 2 * np.eye(classes.max() + 1, dtype=np.float32)[classes] - 1
        fitted = linear_model.Ridge(len(emphasis), copy_X=False).fit(inputs, targets)
        return cls(scale, (fitted.coef_ * emphasis).T.astype(np.float32), fitted.intercept_)

    def scores(self, rows: Floats) -> Floats:
        """Near 1 for a row's class, and near -1 for the others."""
        return np.asarray(_bounded(self.scale, rows) @ self.weights + self.bias)


@dataclass(frozen=True)
class Svm:
    """A one-against-one support vector machine with a Gaussian kernel."""

    vectors: Floats
    weights: Floats  # (vectors, pairs of classes)
    bias: Floats
    pairs: Ints
    gamma: float

    @classmethod
    def of(cls, fitted: Any) -> Self:
        """From scikit-learn's SVC."""
        pairs, weights = pair_weights(fitted)
        sign = -1 if len(pairs) == 1 else 1  # scikit-learn turns a binary problem round
        vectors, gamma = fitted.support_vectors_, float(fitted.gamma)
        return cls(vectors, sign * weights, sign * fitted.intercept_, pairs, gamma)

    def chances(self, rows: Floats) -> Floats:
        """The class with most votes leads, by as much as it won its closest contest."""
        margins = np.exp(-self.gamma * distances(rows, self.vectors)) @ self.weights + self.bias
        first, second = np.eye(self.pairs.max() + 1)[self.pairs.T]
        winner = ((margins > 0) @ first + (margins <= 0) @ second).argmax(axis=1)
        side = (first - second).T[winner]
        closest = np.where(side != 0, margins * side, np.inf).min(axis=1, keepdims=True)
        sure = 1 / (1 + np.exp(-3 * closest.clip(min=0.01)))
        won = np.arange(first.shape[1]) == winner[:, None]
        return np.asarray(np.where(won, sure, (1 - sure) / (first.shape[1] - 1)))


@dataclass(frozen=True)
class Neighbours:
    """A vote among the nearest training rows."""

    rows: Floats
    classes: Ints
    count: int

    def chances(self, rows: Floats) -> Floats:
        """Each class's share of the votes."""
        count = min(self.count, len(self.rows))
        nearest = np.argpartition(distances(rows, self.rows), count - 1, axis=1)[:, :count]
        return np.asarray(np.eye(self.classes.max() + 1)[self.classes[nearest]].mean(axis=1))


def pair_weights(fitted: Any) -> tuple[Ints, Floats]:
    """An SVC's pairs of classes, and each support vector's signed weight in each pair's contest."""
    owner = np.repeat(np.arange(len(fitted.classes_)), fitted.n_support_)
    pairs = np.array(list(combinations(range(len(fitted.classes_)), 2)))
    duals = fitted.dual_coef_
    weights = [duals[b - 1] * (owner == a) + duals[a] * (owner == b) for a, b in pairs]
    return pairs, np.transpose(weights)


def distances(rows: Floats, others: Floats) -> Floats:
    """Squared, from each row to each of the others."""
    rows, others = rows.astype(float), others.astype(float)
    squares = np.vecdot(rows, rows)[:, None] + np.vecdot(others, others)
    return np.asarray(np.maximum(squares - 2 * rows @ others.T, 0))


def softmax(scores: Floats) -> Floats:
    """Each row's exponentials, as shares."""
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=1, keepdims=True))


def _bounded(scale: Scale, rows: Floats) -> Floats:
    standard = scale(rows)
    return standard.clip(-_FARTHEST, _FARTHEST, out=standard)
