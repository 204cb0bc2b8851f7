"""CSV files: a time in seconds, channels, and perhaps a subject and a label. Also phyphox's."""

import re
import warnings
from collections.abc import Iterator, Sequence
from io import TextIOBase
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from homeadl.errors import InputError
from homeadl.sources.tables import LONGEST_TITLE, Header, find_header, read_lines, split_cells
from homeadl.wearable.readers.columns import (
    NO_VALUE,
    ROLES,
    find_columns,
    has_time,
    holds_values,
    read_column,
)
from homeadl.wearable.readers.rows import at_times, dataset_of
from homeadl.wearable.recordings import Dataset

MOST_CHANNELS = 128

_OPENING = 1000  # lines that show the decimal mark
_DECIMAL_COMMA = re.compile(r"[+-]?(0,\d+|\d+,(\d\d?|\d{4,}))([eE][+-]?\d+)?")  # not 1,234


def read_table(path: Path) -> Dataset:
    """Read one CSV file, plain or compressed."""
    return read_sensor_tables(path.name, [path])


def read_sensor_tables(name: str, paths: Sequence[Path]) -> Dataset:
    """Read a file for each sensor, as phyphox exports them, onto the clock of the first."""
    rows, *others = map(_read_rows, paths)
    for other in others:
        clocks = rows["time"].to_numpy(), other["time"].to_numpy()
        for channel in other.columns.difference(rows.columns):
            rows[channel] = at_times(*clocks, other[channel].to_numpy())
    return dataset_of(name, rows, [column for column in rows.columns if column not in ROLES])


def _read_rows(path: Path) -> pd.DataFrame:
    """The columns under their usual names, in the usual units."""
    lines = read_lines(path)
    opening = list(islice(lines, LONGEST_TITLE))
    if not (header := find_header(opening, has_time)):
        raise InputError(
            f"{path} has no header with a time column; "
            "begin it with a line such as subject,time,label,acc_x,acc_y,acc_z"
        )
    headings = split_cells(opening[header.line - 1], header.separator)
    try:
        columns = find_columns(headings)
        if len(columns.keys() - ROLES) > MOST_CHANNELS:
            raise InputError(f"there are over {MOST_CHANNELS} channels; remove some")
        words = [place for role, place in columns.items() if role in ROLES and role != "time"]
        again = opening[header.line - 1]  # as in files that were joined
        rest = ("\n" if line == again else line for line in chain(opening[header.line :], lines))
        cells = _cells(rest, header, words)
        read = {
            name: read_column(name, headings[place], cells[place])
            for name, place in columns.items()
            if holds_values(name, cells[place])
        }
        if not read.keys() - ROLES:
            raise InputError("no column holds a channel; add some, such as acc_x,acc_y,acc_z")
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error
    return pd.DataFrame(read)


def _cells(lines: Iterator[str], header: Header, words: list[int]) -> pd.DataFrame:
    """The rows that are not empty, indexed by their line."""
    first = list(islice(lines, _OPENING))
    sample = [split_cells(line, header.separator) for line in first if line.strip()]
    comma = any(_DECIMAL_COMMA.fullmatch(cell) for row in sample for cell in row)
    spare = len(header.names)  # a separator may end each line, with nothing after it
    try:
        with warnings.catch_warnings(action="ignore"):  # of mixed types, which are refused later
            cells = pd.read_csv(
                _Text(chain([header.separator * spare + "\n"], first, lines)),
                sep=header.separator,
                names=range(spare + 1),
                decimal="," if comma else ".",
                dtype=dict.fromkeys(words, "category"),
                na_values=NO_VALUE,
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
            )
    except ValueError as error:
        cause = str(error).strip().rpartition(": ")[2]
        raise InputError(f"its rows do not fit its header ({cause}); mend them") from error
    cells.index += header.line
    cells = cells.dropna(how="all")
    if cells.empty:
        raise InputError("there are no rows under the header; check that this is the right file")
    if (line := cells[spare].first_valid_index()) is not None:
        raise InputError(f"line {line!s} has more cells than the header; correct or remove it")
    return cells


class _Text(TextIOBase):
    """Lines as the file that pandas wants, without all of them in memory."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines

    def read(self, size: int | None = -1) -> str:
        return "".join(islice(self._lines, 4096))
