"""What each column of a table is for, and what its cells mean."""

import re
from collections.abc import Sequence
from datetime import UTC
from unicodedata import normalize

import numpy as np
import pandas as pd

from homeadl.errors import InputError
from homeadl.events.times import SECOND
from homeadl.sources.dates import Timestamps, WallClock, clock_face, day_comes_first
from homeadl.wearable.channels import bare_name, channel_name
from homeadl.wearable.units import stated_factor

ROLES = {
    "time": ("seconds_elapsed", "time", "time_s", "seconds", "timestamp", "time_ms", "t"),
    "subject": ("subject", "subject_id", "person", "user", "user_id", "participant"),
    "trial": ("trial", "recording", "session", "experiment"),
    "label": ("label", "activity", "class"),
}
"""A role goes to the first of its spellings that a table has. The other columns are channels."""

NO_VALUE = ["", "NaN", "nan", "NAN", "NA", "N/A", "n/a", "#N/A", "NULL", "-"]
_NO_CHANNEL = re.compile(r"|index|id|row|sample|absolute_.*|unnamed_\d+")
_LARGEST_VALUE = 1e9


def has_time(headings: Sequence[str]) -> bool:
    """Whether these could be a table's headings."""
    names = [name for name in map(bare_name, headings) if name]
    return len(names) > 1 and not set(names).isdisjoint(ROLES["time"])


def find_columns(headings: Sequence[str]) -> dict[str, int]:
    """The place of each role and channel.

    >>> find_columns(["", "User", "Time (s)", "ax", "Absolute acceleration"])
    {'time': 2, 'subject': 1, 'acc_x': 3}
    """
    names = [bare_name(heading) for heading in headings]
    columns = {
        role: names.index(found[0])
        for role, spellings in ROLES.items()
        if (found := [spelling for spelling in spellings if spelling in names])
    }
    reserved = {spelling for spellings in ROLES.values() for spelling in spellings}
    for place, name in enumerate(map(channel_name, headings)):
        if name in reserved or _NO_CHANNEL.fullmatch(name):
            continue
        if name in columns:
            raise InputError(f"two columns are both {name}; rename or remove one")
        columns[name] = place
    return columns


def holds_values(name: str, cells: pd.Series) -> bool:
    """False for a column that is empty, and for a would-be channel of remarks."""
    filled = cells.dropna()
    if name in ROLES:
        return name == "time" or not filled.empty
    return bool(filled.head(1000).astype(str).str.match(r"\W*\d").any())


def read_column(name: str, heading: str, cells: pd.Series) -> pd.Series:
    """The values of the column with this role or channel. ``cells`` is indexed by line."""
    if name == "time":
        return _seconds(heading, cells)
    if name in ROLES:
        return _names(name, cells)
    values = _numbers(heading, cells) * stated_factor(heading)
    _refuse(values.abs() > _LARGEST_VALUE, cells, f"in {heading} is too large for a reading")
    return values.astype(np.float32)


def _seconds(heading: str, cells: pd.Series) -> pd.Series:
    _refuse(cells.isna(), cells, "is no time")
    if clock_face(str(cells.iloc[0]), day_first=True) or clock_face(str(cells.iloc[0]), False):
        texts = cells.astype(str)
        moments = texts.map(Timestamps(WallClock(UTC), day_first=day_comes_first(texts)).read)
        return pd.Series((moments - moments.min()) / SECOND)
    seconds = _numbers(heading, cells)
    _refuse(seconds.abs() == np.inf, cells, "is no time")
    return seconds / 1000 if re.search(r"(\b|_)ms\b", heading.casefold()) else seconds


def _names(role: str, cells: pd.Series) -> pd.Series:
    """Spellings that differ only in case, encoding or spacing become the commonest one."""
    if role == "subject":
        _refuse(cells.isna(), cells, "names no subject")
    usual: dict[str, str] = {}
    spelling = {}
    for cell in cells.value_counts().index:
        name = str(cell).strip()
        spelling[cell] = usual.setdefault(normalize("NFKC", name).rstrip(".").casefold(), name)
    names = cells.map(spelling).astype("category")
    return names.cat.reorder_categories(sorted(names.cat.categories))


def _numbers(heading: str, cells: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    _refuse(numbers.isna() & cells.notna(), cells, f"in {heading} is no number")
    return numbers


def _refuse(wrong: pd.Series, cells: pd.Series, why: str) -> None:
    if wrong.any():
        line, value = next(iter(cells[wrong].items()))
        cell = "an empty cell" if pd.isna(value) else repr(str(value)[:40])
        raise InputError(f"line {line}: {cell} {why}; correct or remove it")
