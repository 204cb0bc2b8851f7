"""Evaluations as text, as JSON and as the sections of a report."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from pathlib import Path
from statistics import fmean
from textwrap import fill
from typing import Any

import pandas as pd

from homeadl.events.times import HOUR, MINUTE, day_bounds, day_of
from homeadl.training.evaluation import Evaluation
from homeadl.training.results import Result

_DAYS_DRAWN = 14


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


def write_html(evaluations: Sequence[Evaluation], path: Path) -> None:
    """Write the table, and then each of homeadl's own results in full."""
    from homeadl.training import report

    table = as_table(evaluations)
    names = table.pop("log") + ", " + table.pop("labels")
    overview = report.Table("All results", table.set_index(names.rename("")))
    about = (
        "Accuracy is the share of events labelled rightly, and per second the share of time. "
        "Macro F1 counts a rare activity as much as a common one."
    )
    sections = [report.Section("Summary", about, tables=[overview])]
    for one in evaluations:
        for name, result in one.results.items():
            charts = []
            if result.per_second is not None:
                days = pd.concat(_by_day(result, one.zone))
                charts.append(report.timeline_chart(days, "Hours since midnight", 24))
            if result.convergence:
                charts.append(report.convergence_chart({"Swarm": result.convergence}, "Fitness"))
            title = f"{one.log}, {name}"
            sections.append(report.Section(title, result.method, result.scores, charts=charts))
    report.write_report(path, "homeadl evaluation", sections)


def _by_day(result: Result, zone: tzinfo) -> Iterator[pd.DataFrame]:
    """The rows of the last days, in hours. A label that holds over midnight is in both days."""
    rows = result.rows.sort_values("start", kind="stable")
    days = {day_of(int(minute) * MINUTE, zone) for minute in (rows["start"] // MINUTE).unique()}
    for day in sorted(days)[-_DAYS_DRAWN:]:
        start, end = day_bounds(day, zone)
        lane = rows[(rows["end"] >= start) & (rows["start"] < end)]
        hours = (lane[["start", "end"]] - start) / HOUR
        yield lane.assign(lane=f"{day:%a %d %b}", start=hours["start"], end=hours["end"])
