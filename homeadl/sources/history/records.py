"""What every kind of history offers, and the events and gaps in it."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from homeadl.events import Event, Gap, GapCause, Sensor
from homeadl.events.times import MINUTE, NEVER
from homeadl.sources.home_assistant.entities import Entity, meaning
from homeadl.sources.home_assistant.levels import Level, News, Reading, Source

Row = tuple[int, str | None]
"""A time, and the state that began then."""

_SHORTEST_GAP = MINUTE  # every restart makes every sensor unavailable for some seconds


class History(Struct, frozen=True):
    """``rows`` gives one entity's states in time order. All of them are known up to ``end``."""

    entities: list[Entity]
    rows: Callable[[Entity], Iterable[Row]]
    end: int
    zone: str = ""


class Past(Struct, frozen=True):
    """What became of one sensor from ``start`` on."""

    start: int
    events: list[Event]
    gaps: list[Gap]


def relive(history: History, entity: Entity, sensor: Sensor) -> Past:
    """Judge an entity's states just as the daemon would have."""
    level, start = Level(Source.BLUEPRINT), NEVER
    events: list[Event] = []
    gaps: list[Gap] = []
    lost: int | None = None
    for time, text in history.rows(entity):
        start, state = min(start, time), meaning(entity, text)
        events += level.take(sensor, Reading(entity, state, time, News.REPORT, dated=False))
        if state is None:
            lost = time if lost is None else lost
        elif lost is not None:
            gaps.append(Gap(GapCause.SENSOR, lost, time, sensor.name))
            lost = None
    if lost is not None:
        gaps.append(Gap(GapCause.SENSOR, lost, history.end, sensor.name))
    events += level.expire(sensor, history.end)
    return Past(start, events, [gap for gap in gaps if (gap.end or 0) - gap.start >= _SHORTEST_GAP])
