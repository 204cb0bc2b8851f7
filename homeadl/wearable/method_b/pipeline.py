"""Method B's best combination as a pipeline: adaptive scaling, then the SVM."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from homeadl.progress import Report
from homeadl.wearable.arrays import Floats, Ints, Scale, even_sample
from homeadl.wearable.classifiers import Svm
from homeadl.wearable.method_b.variables import POINTS_A_WINDOW, Points, variables
from homeadl.wearable.pipelines import Chances
from homeadl.wearable.windows import Windows

POINTS_A_CLASS = 250

_COST = 500
_BATCH = 1024


@dataclass(frozen=True)
class AdaptivePipeline:
    """Classifies points. A window takes the mean of its points' chances."""

    CUT_OFF_HZ: ClassVar[float | None] = None

    columns: Ints
    scale: Scale
    svm: Svm

    @classmethod
    def fit(cls, windows: Windows, report: Report) -> Self:
        """From 250 random points of each activity."""
        from homeadl.wearable.method_b.scaling import AdaptiveScaling

        report("Adaptive scaling", 0)
        points = Points.of(windows)
        points = points[even_sample(points.classes, POINTS_A_CLASS, np.random.default_rng(0))]
        scaling = AdaptiveScaling().fit(points.rows, points.classes)
        svm = fit_svm(scaling.transform(points.rows), points.classes)
        return cls(scaling.get_support(indices=True), scaling.scale_, svm)

    def chances(self, windows: Windows) -> Chances:
        """Each window alone."""
        length, parts = windows.samples.shape[-1], []
        ends = [length * (point + 1) // POINTS_A_WINDOW for point in range(POINTS_A_WINDOW)]
        for first in range(0, len(windows), _BATCH):
            rows = self.scale(variables(windows[first : first + _BATCH], ends)[..., self.columns])
            parts.append(np.mean([self.svm.chances(each) for each in rows.swapaxes(0, 1)], axis=0))
        return Chances(np.vstack(parts))


def fit_svm(rows: Floats, classes: Ints) -> Svm:
    """The paper's SVM, for rows that are scaled already."""
    from sklearn.svm import SVC

    return Svm.of(SVC(C=_COST, gamma=0.5).fit(rows, classes))
