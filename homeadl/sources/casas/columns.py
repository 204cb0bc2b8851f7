"""Which cell of a line is which. The dialects differ in the cells between time and value:

=====================  ==============================================
``M014 ON``            begin-and-end logs, and the Zenodo CSV
``Kitchen Stove ON``   six columns
``M014 Kitchen Stove ON Control4-Motion``  UCI's ``ann.txt``
=====================  ==============================================

What follows is the label. A file with a header may put them in any order after the time.
"""

from msgspec import Struct

from homeadl.errors import InputError
from homeadl.sources.casas.values import WORDS, normal_value, read_value
from homeadl.sources.tables import find_header, split_cells

_TIME_NAMES = {"date", "time", "timestamp", "time_stamp", "datetime", "date_time", "date_and_time"}
_NAMES = {
    "sensor": ("sensor", "sensor_id", "sensor_name", "id", "name", "device", "detail"),
    "value": ("value", "state", "message", "status", "sensor_value", "sensor_state", "reading"),
    "room": ("room", "location", "area"),
    "label": ("label", "activity", "activity_label", "annotation"),
}

Places = dict[str, int]
"""Where a header puts the sensor, value, room and label, counting from the cell after the time."""


class Cells(Struct, frozen=True):
    """A line after its time. Only UCI's dialect has a ``detail`` beside the sensor's id."""

    sensor: str
    value: str
    label: str = ""
    room: str = ""
    detail: str = ""


def read_header(line: str) -> Places | None:
    """The places that ``line`` names if it is a header; empty if the cells must tell."""
    header = find_header([line, ",".join(line.split())], lambda names: names[0] in _TIME_NAMES)
    if not header or (header.line == 1 and " " in header.names[0]):
        return None
    names = [name for name in header.names if name not in _TIME_NAMES]
    places = {
        column: names.index(name)
        for column, spellings in _NAMES.items()
        for name in reversed(spellings)
        if name in names
    }
    uci = "detail" in names and names.index("detail") != places["sensor"]
    return places if {"sensor", "value"} <= places.keys() and not uci else {}


def read_cells(rest: str, places: Places) -> Cells:
    """Sort what follows a line's time into its columns."""
    cells = _split(rest.rstrip(), by_header=bool(places))
    if places:
        named = {column: "".join(cells[at : at + 1]) for column, at in places.items()}
        return Cells(**named | {"value": normal_value(named["value"])})
    cells = [cell for cell in cells if cell]
    at = _value_place(cells)
    if at is None:
        raise InputError(f"no sensor and value (ON, OFF, a number...) in {' '.join(cells)[:60]!r}")
    value, after = normal_value(cells[at]), cells[at + 1 :]
    if at == 3:
        return Cells(cells[0], value, " ".join(after[1:]), room=cells[1], detail=cells[2])
    return Cells(cells[at - 1], value, " ".join(after), room=cells[0] if at == 2 else "")


def _split(rest: str, *, by_header: bool) -> list[str]:
    """The character after the time is the separator. Tabs and spaces may be mixed."""
    separator = rest.lstrip(" ")[:1]
    if separator and separator in ",;|":
        return split_cells(rest.lstrip(" ")[1:], separator)
    if separator == "\t":
        cells = split_cells(rest.lstrip(" ")[1:], separator)
        if by_header or _value_place([cell for cell in cells if cell]) in (2, 3):
            return cells
    return (
        split_cells(" ".join(rest.split()), " ") if ' "' in rest or '\t"' in rest else rest.split()
    )


def _value_place(cells: list[str]) -> int | None:
    """A sensor may be called "12" or "Start", so a word in capitals is the surest sign."""
    uci = len(cells) > 4 and cells[-1].lower() not in ("begin", "end")
    places = [at for at in ((2, 1, 3) if uci else (2, 1)) if at < len(cells)]
    sure = [at for at in places if cells[at] in WORDS]
    return next(iter(sure or [at for at in places if read_value(cells[at])]), None)
