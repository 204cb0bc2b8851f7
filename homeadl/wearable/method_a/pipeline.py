"""Method A, put together: the bank, the fused mRMR, the genetic algorithm, then SVM or kNN."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from homeadl.progress import Report
from homeadl.wearable.arrays import Floats, Ints, Names, Scale, even_sample
from homeadl.wearable.bank import feature_bank
from homeadl.wearable.classifiers import Neighbours, Svm
from homeadl.wearable.extra import require
from homeadl.wearable.pipelines import Chances
from homeadl.wearable.windows import Windows

_NEIGHBOURS = 12
_COST = 5  # the paper gives no C
_MOST_WINDOWS = 12_000
_BATCH = 1024


@dataclass(frozen=True)
class Training:
    """The bank's features of labelled windows, each from 0 to 1."""

    scale: Scale
    rows: Floats
    classes: Ints
    people: Names

    @classmethod
    def of(cls, windows: Windows) -> Self:
        """From all the labelled windows, or as many as an SVM can bear."""
        most = _MOST_WINDOWS // (windows.activity.max() + 1)
        chosen = windows[even_sample(windows.activity, most, np.random.default_rng(0))]
        rows = feature_bank(chosen.samples, windows.channels, windows.rate)
        scale = Scale.unit_range(rows)
        return cls(scale, scale(rows), chosen.activity, chosen.subject)

    def select(self, selector: Any, among: Ints | None = None) -> Ints:
        """The bank's columns that a selector keeps."""
        among = np.arange(self.rows.shape[1]) if among is None else among
        selector.fit(self.rows[:, among], self.classes, self.people)
        return np.asarray(among[selector.get_support()])


@dataclass(frozen=True)
class MethodA:
    """A classifier over some columns of the bank."""

    CUT_OFF_HZ: ClassVar[float | None] = 18

    scale: Scale
    columns: Ints
    classifier: Any

    @classmethod
    def fit(cls, windows: Windows, report: Report) -> Self:
        """Select, then classify."""
        from homeadl.wearable.method_a.genetic import GeneticSelector
        from homeadl.wearable.method_a.mrmr import FusedMRMR

        require("pygad")
        report("Features", 0)
        training = Training.of(windows)
        report("Fused mRMR", 0.05)
        fifty = training.select(FusedMRMR())
        report("Genetic algorithm", 0.4)
        return cls.over(training, training.select(GeneticSelector(cls.judge(training)), fifty))

    @classmethod
    def over(cls, training: Training, columns: Ints) -> Self:
        """Classify by these columns."""
        return cls(training.scale, columns, cls._classifier(training.rows[:, columns], training))

    @staticmethod
    def judge(training: Training) -> Any:
        """The same classifier as a scikit-learn estimator, for the genetic algorithm."""
        raise NotImplementedError

    @staticmethod
    def _classifier(rows: Floats, training: Training) -> Svm | Neighbours:
        raise NotImplementedError

    def chances(self, windows: Windows) -> Chances:
        """Each window alone, as in the paper."""
        rows = feature_bank(windows.samples, windows.channels, windows.rate)
        batches = np.split(self.scale(rows)[:, self.columns], range(_BATCH, len(rows), _BATCH))
        return Chances(np.vstack([self.classifier.chances(batch) for batch in batches]))


@dataclass(frozen=True)
class SvmPipeline(MethodA):
    """With a Gaussian SVM whose gamma is 1 / classes."""

    classifier: Svm

    @staticmethod
    def judge(training: Training) -> Any:
        from sklearn.svm import SVC

        return SVC(C=_COST, gamma=1 / (training.classes.max() + 1))

    @staticmethod
    def _classifier(rows: Floats, training: Training) -> Svm:
        return Svm.of(SvmPipeline.judge(training).fit(rows, training.classes))


@dataclass(frozen=True)
class NeighboursPipeline(MethodA):
    """With the 12 nearest neighbours."""

    classifier: Neighbours

    @staticmethod
    def judge(training: Training) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier(
            min(_NEIGHBOURS, len(training.rows) // 4 + 1), algorithm="brute"
        )

    @staticmethod
    def _classifier(rows: Floats, training: Training) -> Neighbours:
        return Neighbours(rows, training.classes, _NEIGHBOURS)
