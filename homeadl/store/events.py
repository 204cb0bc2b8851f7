"""Events. Storing one twice changes nothing, so a message may be delivered again."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from sqlalchemy import Column, Connection, Index, Integer, Table, Text, func, select

from homeadl.errors import InputError
from homeadl.events import Event
from homeadl.events.times import EVER, NEVER
from homeadl.store.corrections import corrector, read_corrections
from homeadl.store.schema import metadata
from homeadl.store.sensors import Registry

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


def add_events(db: Connection, registry: Registry, batch: Sequence[Event]) -> range:
    """Store events, and return the ids of the new ones. A known one may gain a label."""
    before = db.exec_driver_sql(_LAST_ID).scalar_one()
    if batch:
        named = dict.fromkeys(event.sensor for event in batch)
        ids = {sensor: registry.resolve(db, sensor).id for sensor in named}
        db.exec_driver_sql(
            _ADD, [(e.time, ids[e.sensor], e.value, e.label, e.repeat) for e in batch]
        )
    return range(before + 1, db.exec_driver_sql(_LAST_ID).scalar_one() + 1)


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


def count_events(db: Connection, start: int = EVER, end: int = NEVER) -> int:
    """How many events lie from ``start`` up to ``end``."""
    within = (events.c.time >= start, events.c.time < end)
    return db.execute(select(func.count()).where(*within)).scalar_one()


def replace_sensor(db: Connection, registry: Registry, old: str, new: str) -> None:
    """``new`` is ``old`` renamed or swapped: they become one sensor with one history."""
    kept, merged = registry.named(old), registry.named(new)
    if kept is merged:
        raise InputError(f"{old!r} and {new!r} are the same sensor already")
    own = events.c.sensor_id == merged.id
    db.execute(events.update().prefix_with("OR IGNORE").where(own).values(sensor_id=kept.id))
    db.execute(events.delete().where(own))  # only those that both names reported
    if merged.heard is not None:
        registry.hear(db, kept, merged.heard, merged.qos)
    registry.remove(db, merged, heir=kept)


def forget_sensors(db: Connection, registry: Registry, names: Iterable[str]) -> int:
    """Delete sensors with all their events, and return how many events that was."""
    doomed = {known.id: known for known in map(registry.named, names)}
    for known in doomed.values():
        registry.remove(db, known)
    return db.execute(events.delete().where(events.c.sensor_id.in_(doomed))).rowcount
