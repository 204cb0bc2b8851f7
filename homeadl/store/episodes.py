"""The model's settled episodes, and the days whose episodes are out of date."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import structs
from sqlalchemy import Column, Connection, Float, Integer, Table, Text, func, select

from homeadl.events import Episode
from homeadl.events.times import DAY, EVER, NEVER
from homeadl.store.schema import metadata

LONGEST_ABSENCE_DAYS = 30

episodes = Table(
    "episodes",
    metadata,
    Column("start", Integer, primary_key=True, autoincrement=False),
    Column("end", Integer, nullable=False),
    Column("activity", Text, nullable=False),
    Column("room", Text, nullable=False),
    Column("confidence", Float, nullable=False),
)

stale_days = Table(
    "stale_days",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("day", Integer, nullable=False, unique=True),  # days since 1970, UTC
    sqlite_autoincrement=True,  # marking a day again gives it a new id, so no mark is lost
)


def read_episodes(db: Connection, start: int = EVER, end: int = NEVER) -> list[Episode]:
    """The episodes that touch a time, whole and in order. People's corrections are not in them."""
    column = episodes.c
    first = db.scalar(select(func.max(column.start)).where(column.start <= start))
    rows = db.execute(
        select(column.activity, column.start, column.end, column.room, column.confidence)
        .where(column.start >= (start if first is None else first))
        .where(column.start < end, column.end > start)
        .order_by(column.start)
    )
    return [Episode(*row) for row in rows]


def replace_episodes(db: Connection, start: int, end: int, new: Sequence[Episode]) -> None:
    """Make ``new`` the episodes from ``start`` up to ``end``, cutting any that cross an edge."""
    old = read_episodes(db, start, end)
    if old:
        db.execute(episodes.delete().where(episodes.c.start.between(old[0].start, old[-1].start)))
    kept = clip(old[:1], EVER, start) + clip(new, start, end) + clip(old[-1:], end, NEVER)
    if kept:
        db.execute(episodes.insert(), [structs.asdict(episode) for episode in kept])


def clip(some: Iterable[Episode], start: int, end: int) -> list[Episode]:
    """The parts of episodes that lie from ``start`` up to ``end``."""
    return [
        structs.replace(episode, start=max(episode.start, start), end=min(episode.end, end))
        for episode in some
        if max(episode.start, start) < min(episode.end, end)
    ]


def mark_stale(db: Connection, times: Iterable[int]) -> None:
    """Ask for new episodes on the days of ``times``, the days after, and absences between."""
    days = sorted({time // DAY for time in times})
    marked = {day + after for day in days for after in (0, 1)}
    for day, following in pairwise(days):
        if following - day <= LONGEST_ABSENCE_DAYS:
            marked.update(range(day, following))
    if marked:
        db.execute(stale_days.insert().prefix_with("OR REPLACE"), [{"day": day} for day in marked])


def newest_mark(db: Connection) -> int | None:
    """A number that moves with every new mark; None if no day is stale."""
    return db.execute(select(func.max(stale_days.c.id))).scalar()


def newest_stale(db: Connection, most_days: int) -> dict[int, int]:
    """The latest unbroken run of stale days, as the id of each day's mark by its start."""
    rows = db.execute(select(stale_days).order_by(stale_days.c.day.desc()).limit(most_days)).all()
    return {row.day * DAY: row.id for i, row in enumerate(rows) if row.day == rows[0].day - i}


def clear_marks(db: Connection, ids: Iterable[int]) -> None:
    """These marks have been dealt with."""
    db.execute(stale_days.delete().where(stale_days.c.id.in_(list(ids))))
