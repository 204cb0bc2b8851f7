"""A log that has been through a spreadsheet may have a title, a header and its own column order."""

from collections.abc import Iterator
from itertools import chain, islice

from homeadl.errors import InputError
from homeadl.sources.tables import LONGEST_TITLE, Header, find_header, is_blank, split_cells

_NAMES = {
    "date": ("date", "day"),
    "time": ("time", "timestamp", "time_stamp", "datetime", "date_time", "date_and_time"),
    "room": ("room", "location", "area"),
    "sensor": ("sensor", "sensor_id", "sensor_name", "device", "name", "id"),
    "value": ("value", "state", "sensor_value", "sensor_state", "message", "status", "reading"),
    "label": ("label", "activity", "activity_label", "annotation"),
}


def without_header(lines: Iterator[str]) -> Iterator[str]:
    """The lines in the usual column order. A title and header become empty lines."""
    top = list(islice(lines, LONGEST_TITLE))
    header = find_header(top, _fits)
    if not header:
        spaced = find_header((",".join(line.split()) for line in top), _fits)
        above = spaced.line if spaced else 0
        return chain([""] * above, top[above:], lines)
    rows = _reordered(chain(top[header.line :], lines), header, top[header.line - 1])
    return chain([""] * header.line, rows)


def _places(names: list[str]) -> dict[str, int]:
    return {
        column: names.index(name)
        for column, spellings in _NAMES.items()
        for name in reversed(spellings)  # so that the first spelling wins
        if name in names
    }


def _fits(names: list[str]) -> bool:
    found = _places(names).keys()
    return found >= {"sensor", "value"} and bool(found & {"date", "time"})


def _reordered(lines: Iterator[str], header: Header, header_line: str) -> Iterator[str]:
    places = _places(header.names)
    order = list(places.values())
    names = {places[column] for column in ("room", "sensor") if column in places}
    padding = [""] * len(header.names)
    for line in lines:
        if line == header_line or is_blank(line):  # files joined end to end repeat their header
            yield ""
            continue
        try:
            cells = split_cells(line, header.separator) + padding
        except InputError:
            yield line
            continue
        for at in names:
            cells[at] = "_".join(cells[at].split())
        yield "\t".join([cells[at] for at in order])
