"""Events as columns of whole numbers, on a clock that never runs backwards.

Features are sums and differences of these numbers, so they come out exactly the same however a
stream is cut into batches, and wherever it starts.
"""

from collections.abc import Sequence
from datetime import tzinfo
from functools import lru_cache
from zlib import crc32

import numpy as np

from homeadl.events import Event, RoomKind, Sensor, SensorKind
from homeadl.events.sensors import IDLE_VALUES
from homeadl.events.times import DAY, MINUTE, SECOND, to_datetime
from homeadl.recognition.arrays import Ints

# A stream is an array with one column an event, and these rows.
FIELDS = 9
CLOCK, WALL, SENSOR, SLOT, ROOM, ROOM_KIND, KIND, ACTIVE, PRESENT = range(FIELDS)

TICK = 1000
"""Microseconds in one step of a stream's clock."""
JITTER = MINUTE // TICK
"""An event up to this late was overtaken on its way. Any more, and its sender's clock was set."""
STRANGER = -1
"""The slot of a sensor that the model has never seen."""

# Models store positions in these lists: add to their ends only with a new model format.
ROOM_KINDS = tuple(RoomKind)
KINDS = (*(kind for kind in SensorKind if kind is not SensorKind.AMBIENT), "outside door")
_LONGEST_STEP = 2 * DAY // TICK


class Encoder:
    """Turns the events of one home, in their order, into a stream.

    ``sensors`` are the names that a model knows; an event's slot is its place among them.
    """

    def __init__(self, sensors: Sequence[str], zone: tzinfo) -> None:
        self._slots = {name: slot for slot, name in enumerate(sensors)}
        self._zone = zone
        self._newest = 0  # the latest time heard, and the clock then, in ticks
        self._clock = 0

    def clock_at(self, time: int) -> int:
        """What the stream's clock shows at ``time``, if no event comes before then."""
        return self._clock + max(time // TICK - self._newest, 0)

    def encode(self, events: Sequence[Event]) -> tuple[Ints, Ints]:
        """The stream of those events that tell of a person, and the clock at every event."""
        columns: list[int] = []
        clocks = []
        for event in events:
            clock = self._advance(event.time)
            clocks.append(clock)
            sensor = event.sensor
            if sensor.kind is SensorKind.AMBIENT:
                continue
            identity, room, room_kind, kind = _numbers(sensor)
            active = is_active(event.value)
            columns += (
                clock,
                event.time // SECOND + _offset(event.time // (15 * MINUTE), self._zone),
                identity,
                self._slots.get(sensor.name, STRANGER),
                room,
                room_kind,
                kind,
                active,
                # A motion sensor goes off by a timer, when the person may be rooms away.
                active or sensor.kind is not SensorKind.MOTION,
            )
        return np.array(columns, dtype=np.int64).reshape(-1, FIELDS).T, np.array(clocks, np.int64)

    def _advance(self, time: int) -> int:
        step = time // TICK - self._newest
        if not -JITTER <= step <= 0:
            self._newest += step
            self._clock += min(max(step, 0), _LONGEST_STEP)
        return self._clock


def is_active(value: str) -> bool:
    """Whether a value says "in use". A dimmer at any level but 0 does."""
    return value not in IDLE_VALUES and value != "0"


@lru_cache(maxsize=4096)
def _numbers(sensor: Sensor) -> tuple[int, int, int, int]:
    outside = sensor.kind is SensorKind.DOOR and sensor.room_kind is RoomKind.ENTRANCE
    return (
        crc32(sensor.name.encode()) + 1,
        crc32((sensor.room or sensor.room_kind).encode()) + 1,
        ROOM_KINDS.index(sensor.room_kind),
        len(KINDS) - 1 if outside else KINDS.index(sensor.kind),
    )


@lru_cache(maxsize=16)
def _offset(quarter_hour: int, zone: tzinfo) -> int:
    offset = to_datetime(quarter_hour * 15 * MINUTE, zone).utcoffset()
    return int(offset.total_seconds()) if offset else 0
