"""Events. Storing one twice changes nothing, so a message may be delivered again."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import Column, Connection, Index, Integer, Table, Text, exists, func, select

from homeadl.events import Event
from homeadl.events.times import DAY, EVER, HOUR, NEVER
from homeadl.store.corrections import corrections, corrector, read_corrections
from homeadl.store.schema import metadata
from homeadl.store.sensors import KnownSensor, Registry

EVENTS_A_COMMIT = 10_000
"""Bulk changes go in transactions of this size, since a running daemon waits for each."""

events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("time", Integer, nullable=False),
    Column("sensor_id", Integer, nullable=False),
    Column("value", Text, nullable=False),
    Column("repeat", Integer, nullable=False),
    Column("label", Text),
    Index("events_by_time", "time", "sensor_id", "value", "repeat", unique=True),
)

# Every event passes through these, and text for the driver is several times faster than Core.
_LAST_ID = "SELECT coalesce(max(id), 0) FROM events"
_ADDED = "SELECT time, sensor_id, value, label, repeat FROM events WHERE id > ? ORDER BY id"
_ADD = """INSERT INTO events (time, sensor_id, value, label, repeat) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (time, sensor_id, value, repeat)
    DO UPDATE SET label = excluded.label WHERE label IS NULL AND excluded.label IS NOT NULL"""


def last_id(db: Connection) -> int:
    """The id of the event that was stored last, or 0."""
    return int(db.exec_driver_sql(_LAST_ID).scalar_one())


def add_events(db: Connection, registry: Registry, batch: Sequence[Event]) -> range:
    """Store events, and return the ids of the new ones. A known one may gain a label."""
    before = last_id(db)
    if batch:
        named = dict.fromkeys(event.sensor for event in batch)
        ids = {sensor: registry.resolve(db, sensor).id for sensor in named}
        db.exec_driver_sql(
            _ADD, [(e.time, ids[e.sensor], e.value, e.label, e.repeat) for e in batch]
        )
    return range(before + 1, last_id(db) + 1)


def added_events(db: Connection, registry: Registry, ids: range) -> list[Event]:
    """What ``add_events`` has just stored, each with its sensor as the home knows it."""
    rows = db.exec_driver_sql(_ADDED, (ids.start - 1,))
    return [Event(time, registry.by_id[sensor].sensor, *rest) for time, sensor, *rest in rows]


def read_events(
    db: Connection,
    start: int = EVER,
    end: int = NEVER,
    *,
    names: Collection[str] | None = None,
    ignored: bool = False,
) -> Iterator[Event]:
    """Stream the events from ``start`` up to ``end`` in time order, with people's labels.

    ``names`` keeps only those sensors. Ignored sensors are left out, unless named or asked for.
    """
    registry = Registry(db)
    if names is None:
        wanted = [known for known in registry.by_id.values() if ignored or not known.ignored]
    else:
        wanted = [registry.by_name[name] for name in names if name in registry.by_name]
    sensors = {known.id: known.sensor for known in wanted}
    corrected = corrector(list(read_corrections(db, start, end).values()))
    column = events.c
    rows = db.execute(
        select(column.time, column.sensor_id, column.value, column.label, column.repeat)
        .where(column.time >= start, column.time < end, column.sensor_id.in_(sensors))
        .order_by(column.time, column.id)
    )
    for part in rows.partitions(4096):
        for time, sensor, value, label, repeat in part:
            yield Event(time, sensors[sensor], value, corrected(time) or label, repeat)


def time_before(db: Connection, end: int = NEVER, back: int = 1) -> int | None:
    """The time of the event ``back`` places before ``end``, or of the first if there are fewer."""
    time = events.c.time
    latest = select(time).where(time < end).order_by(time.desc()).limit(back).subquery()
    return db.execute(select(func.min(latest.c.time))).scalar()


def time_after(db: Connection, start: int = EVER) -> int | None:
    """The time of the first event at or after ``start``."""
    return db.execute(select(func.min(events.c.time)).where(events.c.time >= start)).scalar()


def last_added_time(db: Connection) -> int:
    """The time of the event that was stored last, or 0."""
    return db.scalar(select(events.c.time).order_by(events.c.id.desc()).limit(1)) or 0


def count_events(db: Connection, start: int = EVER, end: int = NEVER) -> int:
    """How many events lie from ``start`` up to ``end``."""
    within = (events.c.time >= start, events.c.time < end)
    return db.execute(select(func.count()).where(*within)).scalar_one()


def event_ids(db: Connection, known: KnownSensor, after: int = 0) -> list[int]:
    """The ids of a sensor's events."""
    own = (events.c.sensor_id == known.id, events.c.id > after)
    return list(db.scalars(select(events.c.id).where(*own)))


def move_events(
    db: Connection, ids: Sequence[int], owner: KnownSensor, heir: KnownSensor | None
) -> None:
    """Give events to ``heir``, or delete them if there is none. One that both have is kept once."""
    own = (events.c.id.in_(ids), events.c.sensor_id == owner.id)
    if heir:
        db.execute(events.update().prefix_with("OR IGNORE").where(*own).values(sensor_id=heir.id))
    db.execute(events.delete().where(*own))


def delete_events(db: Connection, start: int, end: int, *, keep_labelled: bool) -> int:
    """Delete one commit's worth of the events from ``start`` up to ``end``, and say how many."""
    doomed = select(events.c.id).where(events.c.time >= start, events.c.time < end)
    if keep_labelled:
        # A labelled event is of use only with the hours round it, which give it its features.
        near = (corrections.c.end > events.c.time - HOUR, corrections.c.start < events.c.time + DAY)
        doomed = doomed.where(events.c.label.is_(None), ~exists().where(*near))
    doomed = doomed.limit(EVENTS_A_COMMIT).correlate(None)
    return db.execute(events.delete().where(events.c.id.in_(doomed))).rowcount
