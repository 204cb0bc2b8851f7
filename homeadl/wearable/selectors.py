"""What the four feature selectors share, as scikit-learn transformers."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.model_selection import GroupKFold, StratifiedKFold
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from homeadl.wearable.arrays import Floats, Ints, Mask, even_sample

_FOLDS = 3


class Selector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Chooses columns from at most ``max_samples`` rows, drawn evenly from the classes."""

    max_samples: int
    random_state: Any

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Choose. ``groups`` names each row's person, so that choices are judged on new people."""
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        check_classification_targets(y)
        names, classes = np.unique(y, return_inverse=True)
        if len(names) < 2:
            raise ValueError("features cannot be selected with one class")
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        rows = even_sample(classes, max(self.max_samples // len(names), 2), random)
        people = np.zeros(len(y)) if groups is None else np.asarray(groups)
        self.support_ = self._choose(X[rows], classes[rows], people[rows], random)
        return self

    def _choose(self, X: Floats, classes: Ints, people: Any, random: np.random.Generator) -> Mask:
        raise NotImplementedError

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def held_out_accuracy(classifier: Any, X: Floats, classes: Ints, people: Any) -> float:
    """Accuracy over three folds of people, or of each class's rows in order if there is one."""
    if (count := len(np.unique(people))) > 1:
        folds = GroupKFold(min(_FOLDS, count)).split(X, classes, people)
    else:
        folds = StratifiedKFold(min(_FOLDS, max(np.bincount(classes).min(), 2))).split(X, classes)
    right = 0
    for train, test in folds:
        if np.ptp(classes[train]):
            guesses = clone(classifier).fit(X[train], classes[train]).predict(X[test])
            right += int((guesses == classes[test]).sum())
    return right / len(classes)
