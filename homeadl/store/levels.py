"""What each state-reporting sensor last said, so that a restart makes no event of a repeat."""

from collections.abc import Mapping

from sqlalchemy import Column, Connection, Table, Text, select

from homeadl.store.schema import metadata

levels = Table(
    "levels",
    metadata,
    Column("name", Text, primary_key=True),
    Column("level", Text, nullable=False),
)

_SAVE = "INSERT OR REPLACE INTO levels (name, level) VALUES (?, ?)"


def read_levels(db: Connection) -> dict[str, str]:
    """Each level as JSON, by the name under which its source knows the sensor."""
    return {row.name: row.level for row in db.execute(select(levels))}


def save_levels(db: Connection, changed: Mapping[str, str]) -> None:
    db.exec_driver_sql(_SAVE, list(changed.items()))


def remove_level(db: Connection, name: str) -> None:
    db.execute(levels.delete().where(levels.c.name == name))
