"""The dose record: evidence, closed doses and alerts. It outlives the events that it came from."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct, structs
from sqlalchemy import Boolean, Column, Connection, Integer, Row, Table, Text, func, select
from sqlalchemy.dialects.sqlite import insert

from homeadl.events.times import DAY, HOUR
from homeadl.store.schema import metadata

evidence = Table(
    "evidence",
    metadata,
    Column("time", Integer, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("sensor", Text, primary_key=True),
    Column("dose", Text, primary_key=True),
    Column("made", Integer, primary_key=True),
    Column("end", Integer, nullable=False),
    Column("timed", Boolean, nullable=False),
    Column("dismissed", Boolean, nullable=False),
)

closed_doses = Table(
    "closed_doses",
    metadata,
    Column("key", Text, primary_key=True),
    Column("opens", Integer, nullable=False, index=True),
    Column("closes", Integer, nullable=False),
    Column("doubt", Text, nullable=False),
    Column("made", Integer, nullable=False),
)

alerts = Table(
    "alerts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("time", Integer, nullable=False, index=True),
    Column("dose", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("message", Text, nullable=False),
)


class ClosedDose(Struct, frozen=True):
    """A dose's window and the doubt about it, as they stood at ``made``."""

    key: str
    opens: int
    closes: int
    doubt: str
    made: int


def keep_evidence(db: Connection, pieces: Iterable[Struct], update: str = "end") -> None:
    """Store evidence. Of a piece that is stored already, only the column ``update`` changes."""
    if rows := [structs.asdict(piece) for piece in pieces]:
        add = insert(evidence)
        new = add.excluded[update]
        add = add.on_conflict_do_update(
            evidence.primary_key, set_={update: new}, where=evidence.c[update] != new
        )
        db.execute(add, rows)


def read_evidence(db: Connection, start: int, end: int) -> Sequence[Row[Any]]:
    """The evidence that begins from ``start`` up to ``end``."""
    within = (evidence.c.time >= start, evidence.c.time < end)
    return db.execute(select(evidence).where(*within)).all()


def latest_evidence(db: Connection, sources: Iterable[str], until: int) -> int | None:
    """The time of the last evidence from these sources that stands."""
    column = evidence.c
    standing = (column.source.in_(sources), column.timed, ~column.dismissed, column.time <= until)
    return db.execute(select(func.max(column.time)).where(*standing)).scalar()


def close_doses(db: Connection, closed: Sequence[ClosedDose]) -> None:
    if closed:
        db.execute(closed_doses.insert().prefix_with("OR REPLACE"), [*map(structs.asdict, closed)])


def reopen_doses(db: Connection, since: int) -> None:
    """Have the doses whose windows closed after ``since`` judged afresh."""
    db.execute(closed_doses.delete().where(closed_doses.c.closes > since))


def read_closed(db: Connection, start: int, end: int) -> dict[str, ClosedDose]:
    """The closed doses whose windows open in a time, by key and in order."""
    opens = closed_doses.c.opens
    rows = db.execute(select(closed_doses).where(opens.between(start, end)).order_by(opens))
    return {row.key: ClosedDose(*row) for row in rows}


def add_alert(db: Connection, alert: Struct) -> bool:
    """Store an alert; False if one with its id was raised before."""
    return bool(
        db.execute(alerts.insert().prefix_with("OR IGNORE"), structs.asdict(alert)).rowcount
    )


def alert_ids(db: Connection, since: int) -> set[str]:
    return set(db.scalars(select(alerts.c.id).where(alerts.c.time >= since)))


def read_alerts(db: Connection, limit: int) -> Sequence[Row[Any]]:
    """The latest alerts, newest first."""
    shown = select(alerts).where(alerts.c.message != "")
    return db.execute(shown.order_by(alerts.c.time.desc()).limit(limit)).all()


def forget_future(db: Connection, since: int) -> None:
    """Drop what was concluded while the clock was wrongly at ``since`` or later."""
    db.execute(alerts.delete().where(alerts.c.time >= since))
    db.execute(closed_doses.delete().where(closed_doses.c.made >= since))


def erase_doses(db: Connection, start: int, end: int) -> None:
    """Remove what is known of the doses in a time, and of those that its evidence could settle."""
    db.execute(evidence.delete().where(evidence.c.time >= start, evidence.c.time < end))
    reach = 3 * HOUR
    near = closed_doses.c.closes >= start - reach, closed_doses.c.opens < end + reach
    keys = select(closed_doses.c.key).where(*near)
    told = alerts.c.time.between(start, end) | alerts.c.dose.in_(keys)
    # An alert of the last day keeps its id, or a running daemon would raise it again.
    db.execute(alerts.update().where(told).values(message="", status=""))
    newest = db.scalar(select(func.max(alerts.c.time))) or 0
    db.execute(alerts.delete().where(alerts.c.message == "", alerts.c.time < newest - DAY))
    db.execute(closed_doses.delete().where(*near))
