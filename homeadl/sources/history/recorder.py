"""The recorder's SQLite database, read without disturbing a Home Assistant that is using it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import msgspec

from homeadl.errors import InputError
from homeadl.events.times import SECOND
from homeadl.sources.history.records import History, Row
from homeadl.sources.home_assistant.entities import Entity, described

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


def is_recorder(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


@contextmanager
def open_recorder(path: Path) -> Iterator[History]:
    """One steady view of the database, for as long as the block lasts."""
    real = path.resolve()  # the journal lies beside the file, not beside a link to it
    address = f"{real.as_uri()}?mode=ro"
    if not real.with_name(f"{real.name}-wal").exists():
        address += "&immutable=1"  # nobody has it open, and its folder may be read-only
    try:
        with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as db:
            db.execute("BEGIN")
            entities = [
                described(entity_id, msgspec.json.decode(attributes, type=dict[str, object]))
                for entity_id, attributes in db.execute(_ENTITIES)
                if attributes is not None
            ]
            end = round(db.execute(_END).fetchone()[0] * SECOND)
            yield History(entities, partial(_rows, db), end)
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise InputError(
            f"{path} cannot be read as a recorder database of Home Assistant 2023.4 or later "
            f"({error}); import from Home Assistant's URL instead"
        ) from error


def _rows(db: sqlite3.Connection, entity: Entity) -> Iterator[Row]:
    for seconds, state, is_first in db.execute(_ROWS, (entity.entity_id,)):
        whole = int(seconds)  # apart, so that it rounds as Home Assistant's own datetime does
        time = whole * SECOND + round((seconds - whole) * SECOND)
        if is_first:
            yield time, None  # Home Assistant has started, and found the entity like this
        yield time, state
