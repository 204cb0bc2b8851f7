"""The little that bears on doses, picked from events and episodes without reading them all."""

from collections.abc import Callable, Collection, Mapping

from sqlalchemy import Connection, bindparam, func, select, text

from homeadl.events import Episode, Event, Sensor
from homeadl.events.activities import group_of
from homeadl.events.sensors import ACTIVE_VALUES
from homeadl.events.times import MINUTE
from homeadl.store.episodes import episodes
from homeadl.store.events import events

# Each hop goes to the last event within one step, or else to the first beyond it.
_HOPS = text("""
    WITH RECURSIVE hops(at) AS (
        SELECT coalesce(
            (SELECT time FROM events WHERE time <= :start AND sensor_id IN :ids
                ORDER BY time DESC LIMIT 1),
            :start)
        UNION ALL
        SELECT coalesce(
            (SELECT time FROM events WHERE time > at AND time <= at + :step AND sensor_id IN :ids
                ORDER BY time DESC LIMIT 1),
            (SELECT time FROM events WHERE time > at AND sensor_id IN :ids ORDER BY time LIMIT 1))
        FROM hops WHERE at < :end)
    SELECT time, sensor_id FROM hops JOIN events ON time = at WHERE sensor_id IN :ids
    ORDER BY time, id
""").bindparams(bindparam("ids", expanding=True))
_ANY = text(
    "SELECT 1 FROM events WHERE time >= :start AND time < :end AND sensor_id IN :ids LIMIT 1"
).bindparams(bindparam("ids", expanding=True))


def read_signs(
    db: Connection, ids: Collection[int], start: int, end: int, step: int
) -> list[tuple[int, int]]:
    """A few events of these sensors, as time and id, from before ``start`` to after ``end``.

    Those on both sides of each silence longer than ``step`` are among them, and no other two
    neighbours are that far apart.
    """
    values = {"ids": list(ids), "start": start, "end": end, "step": step}
    return [(time, sensor) for time, sensor in db.execute(_HOPS, values)] if ids else []


def has_events(db: Connection, ids: Collection[int], start: int, end: int) -> bool:
    return db.scalar(_ANY, {"ids": list(ids), "start": start, "end": end}) is not None


def read_uses(db: Connection, sensors: Mapping[int, Sensor], start: int, end: int) -> list[Event]:
    """When these sensors came into use. Of a burst, only each five minutes' first and last."""
    time, sensor = events.c.time, events.c.sensor_id
    bursts = db.execute(
        select(sensor, func.min(time), func.max(time))
        .where(time >= start, time < end, sensor.in_(sensors), events.c.value.in_(ACTIVE_VALUES))
        .group_by(sensor, time // (5 * MINUTE))
    )
    return [Event(at, sensors[number], "ON") for number, *edges in bursts for at in set(edges)]


def labelled_times(db: Connection, group: str, start: int, end: int) -> list[int]:
    """The times of the events that came with a label of that group of activities."""
    time, label = events.c.time, events.c.label
    near = time >= start, time < end
    names = db.scalars(select(label).where(*near, label.is_not(None)).distinct())
    wanted = [name for name in names if group_of(name) == group]
    return list(db.scalars(select(time).where(*near, label.in_(wanted)).order_by(time)))


def pick_episodes(
    db: Connection, wanted: Callable[[str], bool], start: int, end: int
) -> list[Episode]:
    """The episodes that begin in a time and whose activity is wanted, in order."""
    column = episodes.c
    near = column.start >= start, column.start < end
    activities = filter(wanted, db.scalars(select(column.activity).where(*near).distinct()))
    rows = db.execute(
        select(column.activity, column.start, column.end, column.room)
        .where(*near, column.activity.in_(list(activities)))
        .order_by(column.start)
    )
    return [Episode(*row) for row in rows]
