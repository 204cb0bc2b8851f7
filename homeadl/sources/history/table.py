"""The CSV that the History panel downloads: an entity, a state and a time in each row."""

import csv
import re
import sys
from array import array
from collections.abc import Iterator
from datetime import UTC
from operator import itemgetter
from pathlib import Path

from homeadl.errors import InputError
from homeadl.sources.dates import Timestamps, WallClock, day_comes_first
from homeadl.sources.history.records import History, Row
from homeadl.sources.home_assistant.entities import Entity
from homeadl.sources.tables import find_header, is_blank, read_lines

_COLUMNS = ("entity_id", "state", "last_changed")
_ENTITY_ID = re.compile(r"[a-z_]+\.\w{1,240}")
_SPREADSHEET = {"true": "on", "false": "off"}


class _Columns:
    """One entity's rows as the file has them, in 16 bytes each."""

    def __init__(self) -> None:
        self.times = array("q")
        self.states: list[str] = []

    def rows(self) -> list[Row]:
        rows: list[Row] = list(zip(self.times, self.states, strict=True))
        if self.times[0] > self.times[-1]:
            rows.reverse()  # sorted newest first, and rows that share a time must turn too
        return sorted(rows, key=itemgetter(0))


def _fits(names: list[str]) -> bool:
    return "last_changed" in names or set(names) == {"entity_id", "state"}


def is_table(path: Path) -> bool:
    return find_header(read_lines(path), _fits) is not None


def read_table(path: Path) -> History:
    """Home Assistant writes UTC, so that is what a time means if a spreadsheet dropped its Z."""
    day_first = day_comes_first(record[3] for record in _read_records(path))
    times = Timestamps(WallClock(UTC), day_first=day_first)
    columns: dict[str, _Columns] = {}
    for line, entity_id, said, changed in _read_records(path):
        try:
            if (own := columns.get(entity_id)) is None:
                if not _ENTITY_ID.fullmatch(entity_id):
                    raise InputError(f"{entity_id[:40]!r} is no entity id such as light.kitchen")
                own = columns[entity_id] = _Columns()
            own.times.append(times.read(changed))
            own.states.append(sys.intern(_SPREADSHEET.get(said) or said.replace(",", ".")))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from error
    if not any(any(own.states) for own in columns.values()):
        raise InputError(f"{path} holds no states; choose entities in History and download again")
    end = max(max(own.times) for own in columns.values())
    return History(list(map(Entity, columns)), lambda entity: columns[entity.entity_id].rows(), end)


def _read_records(path: Path) -> Iterator[tuple[int, str, str, str]]:
    """Each row's line number, entity id, state and time."""
    lines = read_lines(path)
    header = find_header(lines, _fits)
    if header is None or not set(_COLUMNS) <= set(header.names):
        raise InputError(f"{path} needs the columns {', '.join(_COLUMNS)}; download it again")
    wanted = itemgetter(*map(header.names.index, _COLUMNS))
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)
    try:
        for cells in reader:
            if not is_blank("".join(cells)):
                entity_id, state, changed = map(str.strip, wanted(cells))
                if changed.lower() != "last_changed":  # two downloads, one after the other
                    line = header.line + reader.line_num
                    yield line, entity_id.lower(), state.lower(), changed
    except (csv.Error, IndexError) as error:
        raise InputError(
            f"{path}, line {header.line + reader.line_num}: expected an entity, a state and a "
            "time; mend the line or remove it"
        ) from error
