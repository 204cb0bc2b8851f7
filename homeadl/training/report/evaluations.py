"""The report of ``homeadl evaluate``."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from pathlib import Path

import pandas as pd

from homeadl.events.times import HOUR, MINUTE, day_bounds, day_of
from homeadl.training.evaluation import Evaluation
from homeadl.training.report.charts import convergence_chart, timeline_chart
from homeadl.training.report.page import Section, Table, write_report
from homeadl.training.results import Result
from homeadl.training.summary import as_table

_DAYS_DRAWN = 14


def write_html(evaluations: Sequence[Evaluation], path: Path) -> None:
    """Write the table, and then each of homeadl's own results in full."""
    table = as_table(evaluations)
    names = table.pop("log") + ", " + table.pop("labels")
    overview = Table("All results", table.set_index(names.rename("")))
    about = (
        "Accuracy is the share of events labelled rightly, and per second the share of time. "
        "Macro F1 counts a rare activity as much as a common one."
    )
    sections = [Section("Summary", about, tables=[overview])]
    for one in evaluations:
        for name, result in one.results.items():
            charts = []
            if result.per_second is not None:
                days = pd.concat(_by_day(result, one.zone))
                charts.append(timeline_chart(days, "Hours since midnight", 24))
            if result.convergence:
                charts.append(convergence_chart({"Swarm": result.convergence}, "Fitness"))
            title = f"{one.log}, {name}"
            sections.append(Section(title, result.method, result.scores, charts=charts))
    write_report(path, "homeadl evaluation", sections)


def _by_day(result: Result, zone: tzinfo) -> Iterator[pd.DataFrame]:
    """The rows of the last days, in hours. A label that holds over midnight is in both days."""
    rows = result.rows.sort_values("start", kind="stable")
    days = {day_of(int(minute) * MINUTE, zone) for minute in (rows["start"] // MINUTE).unique()}
    for day in sorted(days)[-_DAYS_DRAWN:]:
        start, end = day_bounds(day, zone)
        lane = rows[(rows["end"] >= start) & (rows["start"] < end)]
        hours = (lane[["start", "end"]] - start) / HOUR
        yield lane.assign(lane=f"{day:%a %d %b}", start=hours["start"], end=hours["end"])
