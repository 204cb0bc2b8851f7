"""The recorder's SQLite database, read without disturbing a Home Assistant that is using it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from homeadl.errors import InputError
from homeadl.events.times import SECOND
from homeadl.sources.history.records import History, Row
from homeadl.sources.home_assistant.entities import Entity

# An unavailable entity may have lost its attributes, so take them from its last real state.
_ENTITIES = """
    SELECT meta.entity_id, (
        SELECT shared_attrs FROM states JOIN state_attributes USING (attributes_id)
        WHERE states.metadata_id = meta.metadata_id AND state NOT IN ('unavailable', 'unknown')
        ORDER BY last_updated_ts DESC LIMIT 1
    ) FROM states_meta AS meta WHERE meta.entity_id IS NOT NULL"""
# A row with a last_changed_ts of its own changed only attributes.
_ROWS = """
    SELECT last_updated_ts, state, old_state_id IS NULL FROM states
    WHERE metadata_id = (SELECT metadata_id FROM states_meta AS meta WHERE meta.entity_id = ?)
        AND coalesce(last_changed_ts, last_updated_ts) = last_updated_ts
    ORDER BY last_updated_ts, state_id"""
_END = "SELECT coalesce(max(last_updated_ts), 0) FROM states"


class _Attributes(Struct):
    friendly_name: object = ""
    device_class: object = ""
    unit_of_measurement: object = ""


def is_recorder(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


@contextmanager
def open_recorder(path: Path) -> Iterator[History]:
    """One steady view of the database, for as long as the block lasts."""
    address = f"{path.resolve().as_uri()}?mode=ro"
    if not path.with_name(f"{path.name}-wal").exists():
        address += "&immutable=1"  # nobody has it open, and its folder may be read-only
    try:
        with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as db:
            db.execute("BEGIN")
            entities = [_entity(*row) for row in db.execute(_ENTITIES) if row[1] is not None]
            end = round(db.execute(_END).fetchone()[0] * SECOND)
            yield History(entities, partial(_rows, db), end)
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise InputError(
            f"{path} cannot be read as a recorder database of Home Assistant 2023.4 or later "
            f"({error}); import from Home Assistant's URL instead"
        ) from error


def _entity(entity_id: str, attributes: str) -> Entity:
    about = msgspec.json.decode(attributes, type=_Attributes)
    name, device_class, unit = (str(value or "") for value in msgspec.structs.astuple(about))
    return Entity(entity_id, name, "", device_class, unit)


def _rows(db: sqlite3.Connection, entity: Entity) -> Iterator[Row]:
    for seconds, state, is_first in db.execute(_ROWS, (entity.entity_id,)):
        whole = int(seconds)  # apart, so that it rounds as Home Assistant's own datetime does
        time = whole * SECOND + round((seconds - whole) * SECOND)
        if is_first:
            yield time, None  # Home Assistant has started, and found the entity like this
        yield time, state
