"""Text files and tables as people save them, and cells that a spreadsheet cannot run."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from homeadl.errors import InputError

LONGEST_LINE = 1_000_000
"""A file with a longer line is no table or log, and is refused there and then."""
LONGEST_TITLE = 50
"""A header is looked for in this many lines."""

_SEPARATORS = ",;\t|"
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, plain or compressed. A byte that is not UTF-8 becomes U+FFFD."""
    from xopen import xopen

    try:
        with xopen(path, "rt", encoding="utf-8-sig", errors="replace", threads=0) as text:
            while line := text.readline(LONGEST_LINE):
                if len(line) == LONGEST_LINE:
                    raise InputError(
                        f"{path}: a line is over {LONGEST_LINE:,} characters long; "
                        "check that this is the right file"
                    )
                yield line
    except Exception as error:  # each library that unpacks has errors of its own
        if isinstance(error, InputError) or getattr(error, "errno", None):
            raise
        raise InputError(f"{path}: cannot be unpacked ({error}); fetch it again") from error


class Header(Struct, frozen=True):
    """A table's header: its line number from 1, its separator and its plain column names."""

    line: int
    separator: str
    names: list[str]


def split_cells(line: str, separator: str) -> list[str]:
    """The cells of one line, without their quotes and the spaces around them."""
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"the line cannot be split into cells: {error}") from error
    return [cell.strip() for cell in cells]


def plain_name(cell: str) -> str:
    """A column's name however it was typed.

    >>> plain_name(" Last Changed "), plain_name("entityId")
    ('last_changed', 'entity_id')
    """
    return re.sub(r"[\s_-]+|(?<=[a-z])(?=[A-Z])", "_", cell.strip()).lower()


def find_header(lines: Iterable[str], fits: Callable[[list[str]], bool]) -> Header | None:
    """The first line whose plain names ``fits`` accepts, under any title; reads no further.

    >>> find_header(["Export", "", "Time;Acc X"], lambda names: "time" in names)
    Header(line=3, separator=';', names=['time', 'acc_x'])
    """
    for number, line in zip(range(1, LONGEST_TITLE + 1), lines, strict=False):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            if separator in line and len(line) < csv.field_size_limit():
                names = [plain_name(cell) for cell in split_cells(line, separator)]
                if fits(names):
                    return Header(number, separator, names)
    return None


def is_blank(line: str) -> bool:
    """Whether a line is empty, or a spreadsheet's empty row."""
    return not line.strip(f' \r\n"\ufeff\x1a{_SEPARATORS}')


def is_number(text: str) -> bool:
    """Whether ``text`` is a decimal number and nothing else."""
    return _NUMBER.fullmatch(text) is not None


def inert(text: str) -> str:
    """A cell that a spreadsheet shows as it is, and never runs as a formula.

    >>> inert("=1+1"), inert("-3.5"), inert("Kitchen")
    ("'=1+1", '-3.5', 'Kitchen')
    """
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if risky and not is_number(text) else text
