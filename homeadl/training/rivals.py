"""The five classifiers that the paper compares its forest with, on the paper's features."""

import warnings
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from homeadl.progress import Report
from homeadl.recognition.arrays import Ints, Table
from homeadl.training.paper import Windows
from homeadl.training.results import Result

MOST_TAUGHT = 50_000
"""An SVM's time grows with the square of its rows, so every rival learns from this many at most."""


def rivals(windows: Windows, seed: int, report: Report, *, shuffle: bool) -> dict[str, Result]:
    """Each rival's result on later days and, with ``shuffle``, on the shuffled folds before it."""
    classifiers = {
        "naive Bayes": GaussianNB(),
        "logistic regression": LogisticRegression(max_iter=300),
        "perceptron": MLPClassifier(early_stopping=windows.cut > 2000, random_state=seed),
        "LDA": LinearDiscriminantAnalysis(),
        "SVM": SVC(),
    }
    past, future = np.split(np.arange(len(windows.events)), [windows.cut])
    splits = [*(windows.folds if shuffle else ()), (past, future)]
    method = "Untuned, on the paper's features, standardised."
    results = {}
    for done, (name, classifier) in enumerate(classifiers.items()):
        report(f"Rival: {name}", done / len(classifiers))
        *folds, later = Parallel(n_jobs=-1)(
            delayed(_label)(classifier, *_taught(windows, taught, seed), windows.table[scored])
            for taught, scored in splits
        )
        if folds:
            results[f"{name}, shuffled"] = Result(method, windows.shuffled_rows(folds))
        results[f"{name}, chronological"] = Result(method, windows.later_rows(later))
    return results


def _taught(windows: Windows, rows: Ints, seed: int) -> tuple[Table, Ints]:
    rows = np.random.default_rng(seed).permutation(rows)[:MOST_TAUGHT]
    return windows.table[rows], windows.classes[rows]


def _label(classifier: Any, taught: Table, classes: Ints, scored: Table) -> Ints:
    # Some rivals refuse a class with a single row, or a single class.
    usable = np.bincount(classes)[classes] > 1
    if len(set(classes[usable])) < 2:
        return np.full(len(scored), np.bincount(classes).argmax())
    with warnings.catch_warnings(action="ignore"):  # of collinear features and slow convergence
        pipeline = make_pipeline(StandardScaler(), clone(classifier))
        said: Ints = pipeline.fit(taught[usable], classes[usable]).predict(scored)
    return said
