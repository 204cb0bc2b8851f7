"""How well labels match the truth. Both modes score, and report, through this."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Names = Sequence[str] | NDArray[Any]


class Scores:
    """All that follows from a confusion matrix: true classes down, given labels across.

    Means are over the classes that truly occur; one that is never given has a precision of 0.

    >>> scores = Scores.of(["Eat", "Eat", "Read", "Read"], ["Eat", "Eat", "Eat", "Nap"])
    >>> scores.accuracy, scores.macro_f1
    (0.5, 0.4)
    """

    def __init__(self, confusion: pd.DataFrame) -> None:
        self.confusion = confusion

    @classmethod
    def of(cls, truth: Names, said: Names) -> "Scores":
        """Score the labels ``said`` against ``truth``, row by row. There must be a row."""
        both = np.concatenate((np.asarray(truth, dtype=object), np.asarray(said, dtype=object)))
        codes, names = pd.factorize(both, sort=True)
        true_codes, said_codes = codes.reshape(2, -1)
        counts = np.bincount(true_codes * len(names) + said_codes, minlength=len(names) ** 2)
        return cls(pd.DataFrame(counts.reshape(len(names), -1), index=names, columns=names))

    @property
    def rows(self) -> int:
        """How many labels were scored."""
        return int(self.confusion.to_numpy().sum())

    @property
    def accuracy(self) -> float:
        """The share of labels that are right."""
        return float(np.trace(self.confusion) / self.rows)

    @property
    def macro_f1(self) -> float:
        """The mean F1, with a rare class counting as much as a common one."""
        return float(self.classes["f1"].mean())

    @property
    def classes(self) -> pd.DataFrame:
        """Precision, recall, F1 and support (true rows) of each class that truly occurs."""
        hits = pd.Series(np.diag(self.confusion), index=self.confusion.index)
        true, said = self.confusion.sum(axis=1), self.confusion.sum(axis=0)
        table = {"precision": hits / said, "recall": hits / true, "f1": 2 * hits / (true + said)}
        return pd.DataFrame(table).fillna(0).assign(support=true)[true > 0]

    @property
    def means(self) -> pd.DataFrame:
        """The macro mean of ``classes``, and their mean weighted by support."""
        classes = self.classes
        measures = classes.drop(columns="support")
        weighted = measures.mul(classes["support"], axis=0).sum() / self.rows
        means = pd.DataFrame([measures.mean(), weighted], index=["macro", "weighted"])
        return means.assign(support=self.rows)

    def to_json(self) -> dict[str, Any]:
        """Everything, as plain numbers and names."""
        return {
            "accuracy": self.accuracy,
            "macro_f1": self.macro_f1,
            "rows": self.rows,
            "means": self.means.to_dict("index"),
            "classes": self.classes.to_dict("index"),
            "confusion": {
                "classes": self.confusion.index.tolist(),
                "counts": self.confusion.to_numpy().tolist(),
            },
        }
