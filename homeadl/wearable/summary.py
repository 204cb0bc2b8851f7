"""Results in words, for the terminal and for the report."""

from typing import Any

import pandas as pd

from homeadl.training.report import Section, Table, timeline_chart
from homeadl.wearable.evaluation import Evaluation

_MOST_LANES = 20


def section_of(evaluation: Evaluation) -> Section:
    """The scores, with and without smoothing, and each person's."""
    scores = evaluation.scores
    both = {"labels": scores, "without smoothing": evaluation.unsmoothed}
    overall = {
        name: {"accuracy": each.accuracy, "macro F1": each.macro_f1, "windows": each.rows}
        for name, each in both.items()
        if each
    }
    return Section(
        f"{evaluation.data}, {evaluation.pipeline} pipeline",
        evaluation.split,
        scores,
        [
            Table("Overall", pd.DataFrame.from_dict(overall, orient="index")),
            Table("People", evaluation.people),
        ],
    )


def with_timeline(section: Section, evaluation: Evaluation) -> Section:
    """Add a lane for each person, with their labelled windows end to end."""
    rows = evaluation.rows[evaluation.rows["subject"].isin(evaluation.people.index[:_MOST_LANES])]
    step = (rows["end"] - rows["start"]) / 120  # half a window, in minutes
    end = step.groupby(rows["subject"]).cumsum()
    lanes = rows.assign(lane="Person " + rows["subject"], start=end - step, end=end)
    return section._replace(charts=[timeline_chart(lanes, "Labelled minutes")])


def as_text(section: Section) -> str:
    """The section's tables, with each activity's scores if it has them."""
    tables = list(section.tables)
    if section.scores:
        tables.insert(1, Table("Activities", section.scores.classes))
    blocks = [
        f"{caption}\n{frame.rename_axis(None).to_string(float_format='{:.4f}'.format)}"
        for caption, frame in tables
    ]
    return "\n\n".join([f"{section.title}\n{section.method}", *blocks])


def as_json(section: Section) -> dict[str, Any]:
    """The section's tables, by caption and then by row."""
    tables = {caption: frame.to_dict("index") for caption, frame in section.tables}
    return {"title": section.title, "method": section.method, "tables": tables}
