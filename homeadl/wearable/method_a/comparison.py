"""The paper's comparison: four selections, under both classifiers."""

from typing import Any

import numpy as np
import pandas as pd

from homeadl.progress import Report
from homeadl.training.report import Section, Table, convergence_chart
from homeadl.wearable.bank import feature_names
from homeadl.wearable.extra import require
from homeadl.wearable.method_a.genetic import GeneticSelector
from homeadl.wearable.method_a.mrmr import FusedMRMR, PlainMRMR
from homeadl.wearable.method_a.pipeline import MethodA, NeighboursPipeline, SvmPipeline, Training
from homeadl.wearable.windows import Windows

_WITH_GA = "fused mRMR + GA"
_CLASSIFIERS: dict[str, type[MethodA]] = {"SVM": SvmPipeline, "kNN": NeighboursPipeline}


def compare(train: Windows, test: Windows, split: str, report: Report) -> Section:
    """Select and fit on ``train``, and score on ``test``."""
    require("pygad")
    report("Features", 0)
    training, test = Training.of(train), test[test.labelled]
    report("mRMR", 0.05)
    fused = FusedMRMR()
    selections = {
        "no selection": np.arange(training.rows.shape[1]),
        "plain mRMR": training.select(PlainMRMR()),
        "fused mRMR, conditional M": training.select(FusedMRMR(conditional=True)),
        "fused mRMR": training.select(fused),
    }
    results: dict[str, Any] = {}
    fitness: dict[str, Any] = {}
    curves = {}
    chosen: dict[str, object] = {"relevance": fused.relevance_[fused.order_]}
    for done, (name, pipeline) in enumerate(_CLASSIFIERS.items()):
        report(f"Genetic algorithm for {name}", 0.4 + 0.3 * done)
        genetic = GeneticSelector(pipeline.judge(training))
        selections[_WITH_GA] = training.select(genetic, selections["fused mRMR"])
        results[f"{name} features"] = {key: len(columns) for key, columns in selections.items()}
        results[f"{name} accuracy"] = {
            key: np.mean(
                pipeline.over(training, columns).chances(test).alone.argmax(1) == test.activity
            )
            for key, columns in selections.items()
        }
        fitness |= {f"{name} best": genetic.best_fitness_, f"{name} mean": genetic.mean_fitness_}
        curves[name] = genetic.best_fitness_[1:].tolist()
        chosen[f"kept for {name}"] = np.isin(fused.order_, selections[_WITH_GA]).astype(int)
    names = pd.Index(feature_names(train.channels), name="Feature")[fused.order_]
    return Section(
        "Method A: feature selection",
        f"{split} All selection is inside the training people.",
        tables=[
            Table("Accuracy of each window", pd.DataFrame(results).rename_axis("Selection")),
            Table("The GA's convergence", pd.DataFrame(fitness).rename_axis("Generation")[::5]),
            Table("The fused mRMR's features, in order", pd.DataFrame(chosen, names)),
        ],
        charts=[convergence_chart(curves)],
    )
