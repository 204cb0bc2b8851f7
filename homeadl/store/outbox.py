"""Messages that must not be lost: stored first, and removed once the broker has them."""

from collections.abc import Collection

from sqlalchemy import Column, Connection, Integer, LargeBinary, Table, Text, select

from homeadl.store.schema import metadata

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("topic", Text, nullable=False),
    Column("payload", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)


def add_letter(db: Connection, topic: str, payload: bytes) -> int:
    """Store a message, and return its id."""
    return db.execute(outbox.insert(), {"topic": topic, "payload": payload}).lastrowid


def read_letters(db: Connection) -> dict[int, tuple[str, bytes]]:
    """The topic and payload of every undelivered message, by id and oldest first."""
    rows = db.execute(select(outbox).order_by(outbox.c.id))
    return {row.id: (row.topic, row.payload) for row in rows}


def remove_letters(db: Connection, ids: Collection[int]) -> None:
    """The broker has acknowledged these."""
    db.execute(outbox.delete().where(outbox.c.id.in_(ids)))
