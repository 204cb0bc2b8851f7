"""The paper's table: three selections by five ways to classify, under two choices of points."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from homeadl.progress import Report
from homeadl.training.report import Section, Table
from homeadl.wearable.arrays import Floats, Ints, Scale, even_sample
from homeadl.wearable.classifiers import Neighbours
from homeadl.wearable.extra import require
from homeadl.wearable.method_b.kohonen import KohonenMap
from homeadl.wearable.method_b.pipeline import POINTS_A_CLASS, fit_svm
from homeadl.wearable.method_b.scaling import TOTAL_WEIGHT, AdaptiveScaling
from homeadl.wearable.method_b.stepwise import StepwiseSelector
from homeadl.wearable.method_b.variables import Points, variable_names
from homeadl.wearable.windows import Windows

_MOST_SCORED = 12_000
_MAP_WEIGHT = 4  # two dimensions must hold every class, so the kernel is narrower there

_Step = Callable[[Floats], Floats]


def compare(train: Windows, test: Windows, split: str, report: Report) -> Section:
    """Score each combination on new people, and on the training people's other points."""
    require("minisom")
    random = np.random.default_rng(0)
    known, new = Points.of(train), Points.of(test)
    choices = {
        "random": even_sample(known.classes, POINTS_A_CLASS, random),
        "earliest": earliest(known, POINTS_A_CLASS),
    }
    accuracies: dict[str, dict[str, float]] = {}
    weights = {}
    for done, (choice, chosen) in enumerate(choices.items()):
        report(f"Selecting on {choice} points", done / len(choices))
        points, others = known[chosen], np.setdiff1d(np.arange(len(known.rows)), chosen)
        scored = {
            "new people": new[random.permutation(len(new.rows))[:_MOST_SCORED]],
            "same people": known[random.permutation(others)[:_MOST_SCORED]],
        }
        stepwise = StepwiseSelector().fit(points.rows, points.classes, points.people)
        scaling = AdaptiveScaling().fit(points.rows, points.classes)
        weights[f"stepwise, {choice}"] = stepwise.get_support().astype(int)
        weights[f"scaling, {choice}"] = scaling.weights_
        selections = {
            "no selection": _evenly_scaled(lambda rows: rows, points.rows),
            "stepwise": _evenly_scaled(stepwise.transform, points.rows),
            "adaptive scaling": scaling.transform,
        }
        for selection, select in selections.items():
            for way, classify in _ways(select(points.rows), points.classes):
                accuracies.setdefault(f"{selection} + {way}", {}).update(
                    (f"{choice}, {who}", np.mean(classify(select(p.rows)).argmax(1) == p.classes))
                    for who, p in scored.items()
                    if len(p.rows)
                )
    names = pd.Index(variable_names(train.channels), name="Variable")
    table = pd.DataFrame.from_dict(accuracies, orient="index").rename_axis("Combination")
    return Section(
        "Method B: selection, projection and classifier",
        f"Trained on {POINTS_A_CLASS} points of each activity: random ones, or each person's "
        f"earliest. {split} 'Same people' scores the training people's other points, as the paper "
        "does; those overlap the training points, and flatter.",
        tables=[
            Table("Accuracy of each point", table),
            Table("Variables: kept by stepwise, and their weights", pd.DataFrame(weights, names)),
        ],
    )


def earliest(points: Points, count: int) -> Ints:
    """The first ``count`` points of each class, shared evenly among the people."""
    table = pd.DataFrame({"class": points.classes, "person": points.people})
    table["turn"] = table.groupby(["class", "person"]).cumcount()
    return np.sort(table.sort_values("turn", kind="stable").groupby("class").head(count).index)


def _ways(rows: Floats, classes: Ints) -> Iterator[tuple[str, _Step]]:
    kohonen = KohonenMap.fit(rows)
    position = _evenly_scaled(kohonen.position, rows, _MAP_WEIGHT)
    yield "1-NN", Neighbours(rows, classes, 1).chances
    yield "SVM", fit_svm(rows, classes).chances
    yield "map, winning neuron", _by_winning_neuron(kohonen, rows, classes)
    near, svm = Neighbours(position(rows), classes, 1), fit_svm(position(rows), classes)
    yield "map space, 1-NN", lambda new: near.chances(position(new))
    yield "map space, SVM", lambda new: svm.chances(position(new))


def _by_winning_neuron(kohonen: KohonenMap, rows: Floats, classes: Ints) -> _Step:
    """A neuron stands for the class that it won most; one that never won, as its nearest does."""
    places, winners = np.unique(kohonen.winner(rows), axis=0, return_inverse=True)
    majority = np.array([np.bincount(classes[winners == n]).argmax() for n in range(len(places))])
    neurons = Neighbours(places, majority, 1)
    return lambda new: neurons.chances(kohonen.winner(new))


def _evenly_scaled(step: _Step, rows: Floats, total: float = TOTAL_WEIGHT) -> _Step:
    """Give each variable the same share of the weight that adaptive scaling hands out."""
    scale = Scale.standard(step(rows))
    return lambda new: scale(step(new)) * np.sqrt(total / len(scale.size))
