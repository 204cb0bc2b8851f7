"""What the sensors said, in amounts that fit a page."""

from collections import defaultdict
from itertools import islice

from sqlalchemy import Connection, select

from homeadl.events import Event, SensorKind
from homeadl.events.times import MINUTE
from homeadl.store.events import events, read_events
from homeadl.store.sensors import Registry
from homeadl.web.axis import Axis

TICK = 2 * MINUTE


def busy_minutes(db: Connection, axis: Axis) -> dict[str, list[float]]:
    """For each room, the places along a day at which its sensors spoke."""
    room_of = {
        known.id: known.sensor.room or "No room"
        for known in Registry(db).by_id.values()
        if not known.ignored and known.sensor.kind != SensorKind.AMBIENT
    }
    time = events.c.time
    heard = db.execute(
        select(events.c.sensor_id, time // TICK)
        .where(time >= axis.start, time < axis.end, events.c.sensor_id.in_(room_of))
        .distinct()
    )
    ticks = defaultdict(set)
    for sensor, tick in heard:
        ticks[room_of[sensor]].add(tick)
    return {room: [axis.at(tick * TICK) for tick in sorted(ticks[room])] for room in sorted(ticks)}


def event_times(db: Connection, axis: Axis) -> list[int]:
    """The times of a day's events, ascending."""
    time = events.c.time
    return list(db.scalars(select(time).where(time >= axis.start, time < axis.end).order_by(time)))


def first_events(db: Connection, start: int, end: int, most: int) -> tuple[list[Event], int | None]:
    """The first events of a time, and where to go on from if there are more."""
    found = list(islice(read_events(db, start, end), most + 1))
    if len(found) <= most:
        return found, None
    following = found[-1].time
    # A page ends between two times, unless one time alone overflows it.
    earlier = [event for event in found if event.time < following]
    return (earlier, following) if earlier else (found, following + 1)
