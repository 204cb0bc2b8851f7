"""The CSV that the History panel downloads: an entity, a state and a time in each row."""

import csv
import re
from collections import defaultdict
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


def _fits(names: list[str]) -> bool:
    return set(_COLUMNS) <= set(names)


def is_table(path: Path) -> bool:
    return find_header(read_lines(path), _fits) is not None


def read_table(path: Path) -> History:
    """Home Assistant writes UTC, so that is what a time means if a spreadsheet dropped its Z."""
    records = _read_records(path)
    day_first = day_comes_first(record[3] for record in records)
    times = Timestamps(WallClock(UTC), day_first=day_first)
    rows: dict[str, list[Row]] = defaultdict(list)
    for line, entity_id, said, changed in records:
        try:
            if entity_id not in rows and not _ENTITY_ID.fullmatch(entity_id):
                raise InputError(f"{entity_id[:40]!r} is no entity id such as light.kitchen")
            state = _SPREADSHEET.get(said) or said.replace(",", ".")
            rows[entity_id].append((times.read(changed), state))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from error
    for own in rows.values():
        if own[0][0] > own[-1][0]:
            own.reverse()  # sorted newest first, and rows that share a time must turn too
        own.sort(key=itemgetter(0))
    end = max((own[-1][0] for own in rows.values()), default=0)
    return History([Entity(name) for name in rows], lambda entity: rows[entity.entity_id], end)


def _read_records(path: Path) -> list[tuple[int, str, str, str]]:
    lines = read_lines(path)
    header = find_header(lines, _fits)
    if header is None:
        raise InputError(f"{path} has no columns {', '.join(_COLUMNS)}; download it again")
    wanted = itemgetter(*map(header.names.index, _COLUMNS))
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)
    records = []
    try:
        for cells in reader:
            if not is_blank("".join(cells)):
                entity_id, state, changed = (cell.strip() for cell in wanted(cells))
                if changed.lower() != "last_changed":  # two downloads, one after the other
                    line = header.line + reader.line_num
                    records.append((line, entity_id.lower(), state.lower(), changed))
    except (csv.Error, IndexError) as error:
        raise InputError(
            f"{path}, line {header.line + reader.line_num}: expected an entity, a state and a "
            "time; mend the line or remove it"
        ) from error
    return records
