"""Adaptive scaling (Grandvalet and Canu, 2002): an SVM that learns a scale for each variable.

The kernel is exp(-1/2 sum u_k (x_k - x'_k)^2), where the weights u are the squared scales. They
share a fixed total, so a variable that does not lower the SVM's objective loses all of its own.
"""

from typing import Any

import numpy as np
from sklearn.svm import SVC
from sklearn.utils.validation import check_is_fitted

from homeadl.wearable.arrays import Floats, Ints, Mask, Scale
from homeadl.wearable.classifiers import distances, pair_weights
from homeadl.wearable.selectors import Selector

TOTAL_WEIGHT = 0.1

_NEGLIGIBLE = 0.25  # of an even share; noise earns up to a fifth by fitting the training points
_FIRST_STEP, _LAST_STEP = 0.1, 0.002  # shares of the total weight


class AdaptiveScaling(Selector):
    """Projected gradient descent on the weights, with an SVM fitted at each step.

    After ``fit``, ``weights_`` holds each variable's share of the total, and ``objective_`` the
    descent. ``transform`` gives the variables kept, standardised and scaled for a gamma of 1/2.

    >>> X = np.random.default_rng(0).normal(size=(300, 4))
    >>> AdaptiveScaling().fit(X, X[:, 1] + X[:, 3] > 0).weights_.round(1)
    array([0. , 0.5, 0. , 0.5])
    """

    def __init__(
        self,
        C: float = 5,
        total: float = TOTAL_WEIGHT,
        max_steps: int = 80,
        max_samples: int = 1500,
        random_state: Any = 0,
    ) -> None:
        self.C = C
        self.total = total
        self.max_steps = max_steps
        self.max_samples = max_samples
        self.random_state = random_state

    def _choose(self, X: Floats, classes: Ints, people: Any, random: np.random.Generator) -> Mask:
        standard = Scale.standard(X)
        X = standard(X)
        weights, step = np.full(X.shape[1], 1 / X.shape[1]), _FIRST_STEP
        value, gradient = objective(X, classes, self.total * weights, self.C)
        self.objective_ = [value]
        for _ in range(self.max_steps):
            spread = np.linalg.norm(gradient - gradient.mean())
            if not spread or step < _LAST_STEP:
                break
            trial = _onto_simplex(weights - step * gradient / spread)
            value, trial_gradient = objective(X, classes, self.total * trial, self.C)
            if value < self.objective_[-1]:
                weights, gradient, step = trial, trial_gradient, step * 1.2
                self.objective_.append(value)
            else:
                step /= 2
        kept = weights > _NEGLIGIBLE / len(weights)
        self.weights_ = weights = weights * kept / weights[kept].sum()
        self.scale_ = Scale(
            standard.centre[kept], standard.size[kept] / np.sqrt(self.total * weights[kept])
        )
        return kept

    def transform(self, X: Any) -> Floats:
        """The variables kept, each at its scale."""
        check_is_fitted(self)
        return self.scale_(np.asarray(super().transform(X), dtype=float))

    def inverse_transform(self, X: Any) -> Floats:
        """The variables kept as they were, and 0 for the others."""
        return np.asarray(super().inverse_transform(X * self.scale_.size + self.scale_.centre))


def objective(
    X: Floats, classes: Ints, weights: Floats, C: float, tolerance: float = 1e-3
) -> tuple[float, Floats]:
    """The SVM's optimum, summed over pairs of classes, and its gradient in the weights."""
    scaled = X * np.sqrt(weights)
    kernel = np.exp(-distances(scaled, scaled) / 2)
    svm = SVC(C=C, kernel="precomputed", tol=tolerance).fit(kernel, classes)
    _, duals = pair_weights(svm)
    pull = (duals @ duals.T) * kernel[np.ix_(svm.support_, svm.support_)]
    vectors = X[svm.support_]
    # 1/4 sum_ij pull_ij (x_ik - x_jk)^2, with the square multiplied out
    gradient = (pull.sum(axis=1) @ vectors**2 - (vectors * (pull @ vectors)).sum(axis=0)) / 2
    return float(np.abs(duals).sum() - pull.sum() / 2), gradient


def _onto_simplex(point: Floats) -> Floats:
    """The nearest point whose coordinates are at least 0 and add up to 1."""
    surplus = (np.sort(point)[::-1].cumsum() - 1) / np.arange(1, len(point) + 1)
    return np.asarray(np.maximum(point - surplus.max(), 0))
