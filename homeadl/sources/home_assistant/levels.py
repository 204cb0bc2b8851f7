"""State is not activity: of all that sensors report, only a witnessed change is an event."""

from enum import Enum, StrEnum, auto

from msgspec import Struct

from homeadl.events import Event, Sensor, SensorKind
from homeadl.events.times import DAY, MINUTE
from homeadl.sources.home_assistant.entities import Entity
from homeadl.sources.home_assistant.power import HOLD, Meter

_LONGEST_DELAY = 7 * DAY  # older than this, a reading is not late: one of the clocks was wrong


class Source(StrEnum):
    """The way by which a sensor is heard."""

    BLUEPRINT = "blueprint"
    STATESTREAM = "statestream"
    ZIGBEE2MQTT = "zigbee2mqtt"


class News(Enum):
    """What an input knows about a reading."""

    LEVEL = auto()
    """How things stand, since who knows when: retained, a snapshot, or a replay."""
    REPORT = auto()
    """The sensor has just spoken. That is an event if it said something else before."""
    CHANGE = auto()
    """It said the opposite before, so this is an event even if it arrives late."""


class Reading(Struct, frozen=True, gc=False):
    """``state`` is as ``entities.meaning`` gives it. Unless ``dated``, ``time`` is the arrival."""

    entity: Entity
    state: bool | float | None
    time: int
    news: News
    dated: bool = True


class Level(Struct, omit_defaults=True):
    """``active`` is None while the sensor is not heard. ``time`` is the newest dated reading's."""

    source: Source
    active: bool | None = None
    time: int = 0
    meter: Meter | None = None

    @property
    def essence(self) -> tuple[object, ...]:
        """What must be stored at once, or a restart could invent or lose an event."""
        return self.source, self.active, self.meter and self.meter.low_since

    def take(self, sensor: Sensor, reading: Reading) -> list[Event]:
        """Follow one reading, and return the events that it shows.

        >>> level, door = Level(Source.STATESTREAM), Sensor("door", kind=SensorKind.DOOR)
        >>> said = [True, True, False, None, True]
        >>> readings = [Reading(Entity("x.y"), s, t, News.REPORT) for t, s in enumerate(said)]
        >>> [event.value for reading in readings for event in level.take(door, reading)]
        ['CLOSE']
        """
        state, time = reading.state, reading.time
        if reading.dated:
            if 0 < self.time - time < _LONGEST_DELAY or (self.time == time and state is None):
                certain = reading.news is News.CHANGE and isinstance(state, bool)
                return [event_of(sensor, time, bool(state))] if certain else []
            self.time = time
        if state is None:
            return self.lose(sensor, time)
        if isinstance(state, float):
            return self.expire(sensor, time) + self._take_watts(sensor, reading, state)
        flipped = self.active is not None and self.active != state and reading.news is News.REPORT
        self.active = state
        return [event_of(sensor, time, state)] if flipped or reading.news is News.CHANGE else []

    def lose(self, sensor: Sensor, time: int) -> list[Event]:
        """The sensor is not heard from ``time`` on, so whatever it says next is only a level."""
        events, self.active = self.expire(sensor, time), None
        if self.meter:
            self.meter.record(None, time)
            self.meter.low_since = None
        return events

    def expire(self, sensor: Sensor, now: int) -> list[Event]:
        """End an appliance's use once it has been low for long enough, though it says no more."""
        meter = self.meter
        if meter is None or meter.low_since is None or now < meter.low_since + HOLD:
            return []
        ended, meter.low_since, self.active = meter.low_since + HOLD, None, False
        return [event_of(sensor, ended, active=False)]

    def distrust_future(self, now: int) -> None:
        """A sender whose clock runs ahead must not make every later reading look late."""
        self.time = min(self.time, now + MINUTE)

    def _take_watts(self, sensor: Sensor, reading: Reading, watts: float) -> list[Event]:
        meter = self.meter = self.meter or Meter()
        before = meter.watts
        meter.record(watts, reading.time)
        threshold = meter.threshold
        if before is None or self.active is None:
            self.active = watts > threshold
        elif watts > threshold:
            started = not self.active and before <= threshold and reading.news is not News.LEVEL
            self.active, meter.low_since = True, None
            return [event_of(sensor, reading.time, active=True)] if started else []
        elif self.active and meter.low_since is None:
            if reading.news is News.LEVEL and watts != before:
                self.active = False
            else:
                meter.low_since = reading.time
        return []


def event_of(sensor: Sensor, time: int, active: bool) -> Event:
    """Times are cut to the millisecond, as in a history export, so that the two agree."""
    idle, in_use = ("CLOSE", "OPEN") if sensor.kind is SensorKind.DOOR else ("OFF", "ON")
    return Event(time - time % 1000, sensor, in_use if active else idle)
