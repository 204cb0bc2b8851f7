"""Evaluations as a table, as text and as JSON."""

from collections.abc import Sequence
from statistics import fmean
from textwrap import fill
from typing import Any

import pandas as pd

from homeadl.training.evaluation import Evaluation


def as_table(evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    """One row for each log's each result, and for several logs their means as well."""
    rows = [
        (one.log, name, scores.accuracy, scores.macro_f1, result.per_second, scores.rows)
        for one in evaluations
        for name, result in (one.results | one.rivals).items()
        for scores in [result.scores]
    ]
    measures = ["accuracy", "macro F1", "per second"]
    table = pd.DataFrame(rows, columns=["log", "labels", *measures, "scored"])
    table = table.astype({"per second": float})
    if len(evaluations) > 1:
        means = table.groupby("labels", sort=False, as_index=False).agg(
            dict.fromkeys(measures, "mean") | {"scored": "sum"}
        )
        table = pd.concat((table, means.assign(log="mean")), ignore_index=True)
    return table


def as_text(evaluations: Sequence[Evaluation]) -> str:
    """The table, and beneath it how the first log's figures came about."""
    table = as_table(evaluations).set_index(["log", "labels"]).rename_axis([None, None])
    text = table.to_string(float_format="{:.3f}".format, na_rep="-", col_space=10)
    first = evaluations[0]
    notes = (fill(f"{first.log}, {name}: {one.method}", 100) for name, one in first.results.items())
    return "\n".join((text, "", *notes))


def as_json(evaluations: Sequence[Evaluation]) -> dict[str, Any]:
    """The headline's ``accuracy`` and ``macro_f1``, or their means, are at the top level."""
    logs: list[dict[str, Any]] = []
    for one in evaluations:
        results = {name: result.to_json() for name, result in one.results.items()}
        headline = next(iter(results))
        logs.append(
            {"log": one.log, "protocol": one.protocol, "headline": headline}
            | {key: results[headline][key] for key in ("accuracy", "macro_f1")}
            | results
            | {"rivals": {name: result.to_json() for name, result in one.rivals.items()}}
        )
    means = {key: fmean(log[key] for log in logs) for key in ("accuracy", "macro_f1")}
    return logs[0] if len(logs) == 1 else means | {"logs": logs}
