"""Finding long silences among the events without reading them all."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, text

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


def read_signs(
    db: Connection, ids: Collection[int], start: int, end: int, step: int
) -> list[tuple[int, int]]:
    """A few events of these sensors, as time and id, from before ``start`` to after ``end``.

    Those on both sides of each silence longer than ``step`` are among them, and no other two
    neighbours are that far apart.
    """
    values = {"ids": list(ids), "start": start, "end": end, "step": step}
    return [(time, sensor) for time, sensor in db.execute(_HOPS, values)] if ids else []
