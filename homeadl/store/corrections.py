"""People's corrections. They outrank every other label, and nothing but a person removes one."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from sqlalchemy import Column, Connection, Integer, Table, Text, func, select

from homeadl.errors import InputError
from homeadl.events import Span
from homeadl.events.activities import UNKNOWN
from homeadl.events.names import one_word
from homeadl.events.times import DAY, EVER, MINUTE, NEVER
from homeadl.store.schema import metadata

corrections = Table(
    "corrections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("activity", Text, nullable=False),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False, index=True),
    Column("made", Integer, nullable=False),
    sqlite_autoincrement=True,  # an undo must never hit a later correction with a reused id
)


def add_correction(db: Connection, span: Span, now: int) -> int:
    """Store a correction, and return the id that undoes it."""
    activity = one_word(span.activity)
    if span.end <= span.start:
        raise InputError("a correction must end after it starts")
    if activity.lower() == UNKNOWN:
        raise InputError(f"'{UNKNOWN}' is not an activity; choose another name")
    values = {"activity": activity, "start": span.start, "end": span.end, "made": now}
    return db.execute(corrections.insert(), values).lastrowid


def undo_correction(db: Connection, number: int) -> None:
    """Remove a correction; whatever it covered shows again."""
    db.execute(corrections.delete().where(corrections.c.id == number))


def erase_corrections(db: Connection, start: int, end: int) -> None:
    """Cut a time out of every correction, keeping what lies on either side and their order."""
    rows = db.execute(select(corrections).order_by(corrections.c.id)).all()
    first = next(
        (i for i, row in enumerate(rows) if row.start < end and row.end > start), len(rows)
    )
    for row in rows[first:]:
        undo_correction(db, row.id)
        for begins, ends in ((row.start, min(row.end, start)), (max(row.start, end), row.end)):
            if begins < ends:
                add_correction(db, Span(row.activity, begins, ends), row.made)


def read_corrections(db: Connection, start: int = EVER, end: int = NEVER) -> dict[int, Span]:
    """The corrections that touch a time, by id and oldest first. The newest wins an overlap."""
    rows = db.execute(
        select(corrections)
        .where(corrections.c.end > start, corrections.c.start < end)
        .order_by(corrections.c.id)
    )
    return {row.id: Span(row.activity, row.start, row.end) for row in rows}


def last_ongoing(db: Connection, now: int) -> tuple[int, str] | None:
    """When a person last said, within a day, what was going on at that moment, and what it was."""
    column = corrections.c
    row = db.execute(
        select(column.made, column.activity)
        .where(column.end >= column.made, column.start <= column.made)
        .where(column.end > now - DAY, column.made <= now + MINUTE)
        .order_by(column.id.desc())
    ).first()
    return None if row is None else (row.made, row.activity)


def corrected_activities(db: Connection) -> list[str]:
    """Every activity that a person has named, the most used first."""
    activity = corrections.c.activity
    return list(db.scalars(select(activity).group_by(activity).order_by(func.count().desc())))


def corrector(spans: Sequence[Span]) -> Callable[[int], str | None]:
    """A fast look-up of the activity that ``spans`` give to a time.

    >>> at = corrector([Span("Read", 0, 10), Span("Nap", 4, 6)])
    >>> at(3), at(4), at(6), at(10)
    ('Read', 'Nap', 'Read', None)
    """
    edges = sorted({edge for span in spans for edge in (span.start, span.end)})
    between: list[str | None] = [None] * (len(edges) + 1)
    for span in spans:
        first, last = bisect_right(edges, span.start), bisect_left(edges, span.end)
        between[first : last + 1] = [span.activity] * (last + 1 - first)
    return lambda time: between[bisect_right(edges, time)]
