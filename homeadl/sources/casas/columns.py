"""Which cell of a line is which. The dialects differ in what lies between time and label:

M014 ON                                 begin-and-end logs, and the Zenodo CSV
Kitchen Stove ON                        six columns
M014 Kitchen Stove ON Control4-Motion   UCI's ann.txt
"""

import re

from msgspec import Struct

from homeadl.errors import InputError
from homeadl.sources.casas.values import WORDS, normal_value, read_value
from homeadl.sources.tables import split_cells

_SEPARATED = re.compile(r"[,;|]| +([,;|])(?= \S+.* \1 )")


class Cells(Struct, frozen=True):
    """A line after its time. Only UCI's dialect has a ``detail`` beside the sensor's id."""

    sensor: str
    value: str
    label: str = ""
    room: str = ""
    detail: str = ""


def read_cells(rest: str) -> Cells:
    """Sort what follows a line's time into its columns."""
    cells = _split(rest.rstrip())
    at = _value_place(cells)
    if at is None:
        raise InputError(f"no sensor and value (ON, OFF, a number...) in {' '.join(cells)[:60]!r}")
    value, after = normal_value(cells[at]), cells[at + 1 :]
    if at == 3:
        return Cells(cells[0], value, " ".join(after[1:]), room=cells[1], detail=cells[2])
    return Cells(cells[at - 1], value, " ".join(after), room=cells[0] if at == 2 else "")


def _split(rest: str) -> list[str]:
    """The character after the time is the separator.

    Tabs and spaces may be mixed, so a space is part of a name only within quotes, or where tabs
    alone part the room, the sensor and the value.
    """
    if match := _SEPARATED.match(rest):
        return [cell for cell in split_cells(rest[match.end() :], match[0].strip()) if cell]
    if rest.startswith("\t"):
        cells = [cell for cell in split_cells(rest, "\t") if cell]
        at = _value_place(cells) or 0
        quoted = '\t"' in rest  # so a spreadsheet saved it, with tabs alone
        if (at and quoted) or (at > 1 and cells[at] not in ("end", "End")):
            return cells
    words = rest.split()
    return words if _value_place(words) else split_cells(" ".join(words), " ")


def _value_place(cells: list[str]) -> int | None:
    """A sensor may be called "12" or "Start", so a word in capitals is the surest sign."""
    uci = len(cells) > 4 and cells[0][-1:].isdigit() and cells[-1].lower() not in ("begin", "end")
    places = [at for at in ((2, 1, 3) if uci else (2, 1)) if at < len(cells)]
    sure = [at for at in places if cells[at] in WORDS]
    return next(iter(sure or [at for at in places if read_value(cells[at])]), None)
