"""The times when a sensor, a source, the broker or the daemon was not heard."""

from msgspec import structs
from sqlalchemy import Column, Connection, Integer, Table, Text, select

from homeadl.events import Gap, GapCause
from homeadl.events.times import EVER, NEVER
from homeadl.store.schema import metadata

gaps = Table(
    "gaps",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("cause", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("start", Integer, nullable=False),
    Column("end", Integer, index=True),
)


def add_gap(db: Connection, gap: Gap) -> None:
    """Record a gap."""
    db.execute(gaps.insert(), structs.asdict(gap))


def cut_gaps(db: Connection, now: int) -> None:
    """End at ``now`` any gap that was recorded as reaching past it."""
    db.execute(gaps.update().where(gaps.c.start <= now, gaps.c.end > now).values(end=now))


def read_gaps(db: Connection, start: int = EVER, end: int = NEVER) -> list[Gap]:
    """The gaps that touch a time, in order."""
    rows = db.execute(
        select(gaps)
        .where((gaps.c.end > start) | gaps.c.end.is_(None), gaps.c.start < end)
        .order_by(gaps.c.start)
    )
    return [Gap(GapCause(row.cause), row.start, row.end, row.subject) for row in rows]


class OpenGaps:
    """The gaps that have not ended. Opening or closing one twice does nothing."""

    def __init__(self, db: Connection) -> None:
        self.current = {(gap.cause, gap.subject): gap for gap in read_gaps(db, NEVER, NEVER)}

    def open(self, db: Connection, cause: GapCause, time: int, subject: str = "") -> None:
        if (cause, subject) not in self.current:
            gap = self.current[cause, subject] = Gap(cause, time, None, subject)
            add_gap(db, gap)

    def close(self, db: Connection, cause: GapCause, time: int, subject: str = "") -> None:
        if gap := self.current.pop((cause, subject), None):
            same = (gaps.c.cause == cause, gaps.c.subject == subject, gaps.c.end.is_(None))
            db.execute(gaps.update().where(*same).values(end=max(time, gap.start)))
