"""Measures that a model carries with it: of its labels, its confidence and its doses."""

from typing import Any, NamedTuple

import numpy as np

from homeadl.events.activities import MEDICINE, group_of
from homeadl.medication.evidence import TOGETHER
from homeadl.recognition.arrays import Bools, Floats, Ints
from homeadl.training.scores import Names, Scores

_BINS = 10


class Doses(NamedTuple):
    """How many doses there truly were, how many were said, and how many of those were right."""

    true: int
    said: int
    right: int


def headline(scores: Scores) -> dict[str, float]:
    """The two figures that are quoted."""
    return {"accuracy": scores.accuracy, "macro_f1": scores.macro_f1}


def confusion(scores: Scores) -> dict[str, Any]:
    """The confusion matrix, true activities down, as plain lists."""
    matrix = scores.confusion
    return {"activities": matrix.index.tolist(), "confusion": matrix.to_numpy().tolist()}


def calibration_error(confidence: Floats, right: Bools) -> float:
    """The mean gap between confidence and accuracy, over ten bands of confidence.

    >>> calibration_error(np.array([0.75, 0.75]), np.array([True, False]))
    0.25
    """
    band = (confidence * _BINS).astype(np.int64).clip(0, _BINS - 1)
    return float(np.abs(np.bincount(band, confidence - right)).sum() / len(right))


def count_doses(times: Ints, truth: Names, said: Names) -> Doses:
    """Medicine within 15 minutes is one dose, and is right if a true one is as near."""
    true_doses, said_doses = _doses(times, truth), _doses(times, said)
    wrong = list(said_doses)
    for start, end in true_doses:
        for dose in wrong:
            if dose[0] - TOGETHER <= end and start <= dose[1] + TOGETHER:
                wrong.remove(dose)
                break
    return Doses(len(true_doses), len(said_doses), len(said_doses) - len(wrong))


def _doses(times: Ints, labels: Names) -> list[tuple[int, int]]:
    taking = np.sort(times[np.array([group_of(label) == MEDICINE for label in labels])])
    runs = np.split(taking, np.flatnonzero(np.diff(taking) > TOGETHER) + 1)
    return [(run[0], run[-1]) for run in runs if len(run)]
