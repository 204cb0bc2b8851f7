"""The parts of a report, and the page that is made of them."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from homeadl.events.activities import spoken
from homeadl.training.scores import Scores


class Table(NamedTuple):
    """A captioned table. Its index is the first column; fractions get three decimals."""

    caption: str
    frame: pd.DataFrame


class Chart(NamedTuple):
    """A captioned picture, as a ``data:`` address."""

    caption: str
    source: str


class Section(NamedTuple):
    """One evaluation. ``method`` says in plain words what was trained on and what was scored."""

    title: str
    method: str
    scores: Scores | None = None
    tables: Sequence[Table] = ()
    charts: Sequence[Chart] = ()


def write_report(path: Path, title: str, sections: Sequence[Section]) -> None:
    """Write the page. A section with scores gets their per-class table and confusion matrix."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"spoken": lambda name: spoken(str(name)), "figure": figure}
    page = templates.get_template("page.html").render(
        title=title, sections=sections, version=version("homeadl"), Table=Table
    )
    path.write_text(page, encoding="utf-8")


def figure(value: object) -> str:
    """A table's cell as people read it.

    >>> figure(0.5), figure(12000), figure(float("nan")), figure("SVM")
    ('0.500', '12,000', '', 'SVM')
    """
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
