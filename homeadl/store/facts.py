"""Single values that the home must remember, each with a name and a type."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec
from sqlalchemy import Column, Connection, Table, Text, bindparam, select

from homeadl.store.schema import metadata

T = TypeVar("T")

facts = Table(
    "facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

_GET = select(facts.c.value).where(facts.c.name == bindparam("name"))
_SET = facts.insert().prefix_with("OR REPLACE")


@dataclass(frozen=True)
class Fact(Generic[T]):
    """A value kept as JSON; ``shape`` is its type, as msgspec understands types."""

    name: str
    shape: Any
    default: T

    def get(self, db: Connection) -> T:
        text = db.scalar(_GET, {"name": self.name})
        return self.default if text is None else msgspec.json.decode(text, type=self.shape)

    def set(self, db: Connection, value: T) -> None:
        db.execute(_SET, {"name": self.name, "value": msgspec.json.encode(value).decode()})


ZONE = Fact("zone", str, "")
"""The home's IANA time zone."""

HEARTBEAT = Fact("heartbeat", int, 0)
"""The daemon's "now", at most a minute ago. On the events clock it is the last event's time."""

REVISION = Fact("revision", int, 0)
"""Moves when stored events or sensors change behind the daemon's back."""


def revise(db: Connection) -> None:
    """Tell a running daemon to read its window again."""
    REVISION.set(db, REVISION.get(db) + 1)
