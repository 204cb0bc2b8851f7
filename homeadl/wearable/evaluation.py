"""Scores on people whom the model has never seen.

Each of their recordings is labelled whole, just as ``wearable label`` would do it: the model sees
neither labels nor where activities begin. Windows wholly inside one activity are then scored.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from homeadl.errors import InputError
from homeadl.progress import Report, silently, within
from homeadl.training.scores import Scores
from homeadl.wearable.model import Model
from homeadl.wearable.pipelines import pipeline_named
from homeadl.wearable.recordings import UNLABELLED, Dataset
from homeadl.wearable.windows import Windows

_MOST_FOLDS = 12


@dataclass(frozen=True)
class Evaluation:
    """``rows`` has a window's subject, recording, start, end, truth, said and unsmoothed label."""

    data: str
    pipeline: str
    split: str
    rows: pd.DataFrame

    @property
    def scores(self) -> Scores:
        """Of the labels that users get."""
        return Scores.of(self.rows["truth"].to_numpy(), self.rows["said"].to_numpy())

    @property
    def unsmoothed(self) -> Scores | None:
        """Of each window's own label, if the pipeline smooths."""
        if self.rows["unsmoothed"].isna().all():
            return None
        return Scores.of(self.rows["truth"].to_numpy(), self.rows["unsmoothed"].to_numpy())

    @property
    def people(self) -> pd.DataFrame:
        """Each person's accuracy."""
        right = (self.rows["truth"] == self.rows["said"]).groupby(self.rows["subject"], sort=False)
        return pd.DataFrame({"accuracy": right.mean(), "windows": right.size()})

    def to_json(self) -> dict[str, Any]:
        """Everything, with ``accuracy`` and ``macro_f1`` at the top."""
        unsmoothed = self.unsmoothed
        return {
            "data": self.data,
            "pipeline": self.pipeline,
            "split": self.split,
            **self.scores.to_json(),
            "unsmoothed": unsmoothed and unsmoothed.to_json(),
            "people": self.people.to_dict("index"),
        }


def evaluate(
    data: Dataset, pipeline: str, folds: Sequence[Sequence[str]], report: Report = silently
) -> Evaluation:
    """Hold out each fold of people in turn, and train on all the others."""
    windows = Windows.cut(data, cut_off_hz=pipeline_named(pipeline).CUT_OFF_HZ)
    parts = []
    for number, people in enumerate(folds):
        train, test = hold_out(windows, people)
        stage = within(report, number, len(folds), f"Fold {number + 1} of {len(folds)}")
        model = Model.fit(pipeline, train, data.activities, stage)
        labels = model.label(replace(test, activity=np.full(len(test), UNLABELLED)))
        columns = {
            "subject": test.subject,
            "recording": test.recording,
            "start": test.start,
            "end": test.end,
            "truth": np.array(data.activities)[test.activity],
            "said": labels.activity,
            "confidence": labels.confidence,
            "unsmoothed": labels.unsmoothed,
        }
        parts.append(pd.DataFrame(columns)[test.labelled])
    return Evaluation(
        data.name, pipeline, describe(data, folds), pd.concat(parts, ignore_index=True)
    )


def choose_folds(
    data: Dataset, count: int | None = None, people: Sequence[str] = ()
) -> list[list[str]]:
    """The people named, or ``count`` folds, or the publisher's split, or each person in turn."""
    if not data.activities:
        raise InputError(f"{data.name} has no labels; add a label column")
    labelled = {r.subject for r in data.recordings if r.activity.max() > UNLABELLED}
    subjects = [subject for subject in data.subjects if subject in labelled]
    if len(subjects) < 2:
        raise InputError(
            f"{data.name} has labels for only one person, and scores need someone who was not "
            "trained on; add a subject column, or more people"
        )
    if people:
        others = data.without(people).subjects
        return [[subject for subject in data.subjects if subject not in others]]
    official = [subject for subject in subjects if subject in data.test_subjects]
    if not count and 0 < len(official) < len(subjects):
        return [official]
    count = min(count or _MOST_FOLDS, len(subjects))
    return [subjects[first::count] for first in range(count)]


def hold_out(windows: Windows, people: Sequence[str]) -> tuple[Windows, Windows]:
    """Everyone else's windows, and these people's."""
    theirs = np.isin(windows.subject, people)
    if not windows.labelled[theirs].any():
        raise InputError(
            f"subject {', '.join(people)} has no window with one label throughout; "
            "remove that subject, or label longer stretches"
        )
    return windows[~theirs], windows[theirs]


def describe(data: Dataset, folds: Sequence[Sequence[str]]) -> str:
    """A split in words."""
    if len(folds) == 1:
        others = len(data.subjects) - len(folds[0])
        return f"Scored on people {', '.join(folds[0])}, after training on the other {others}."
    people = sum(map(len, folds))
    if people == len(folds):
        return f"Each of {people} people was scored after training on the others."
    return f"{people} people in {len(folds)} folds, each scored after training on the others."
