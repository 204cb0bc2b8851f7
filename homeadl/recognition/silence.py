"""What it means when the sensors say nothing: someone sitting, asleep or out, or no news at all.

An hour in bed or away from home is a single event, so the model has little to go on. The last
label, and where it came from, tell more.
"""

from functools import lru_cache

from homeadl.events import Event, RoomKind, Sensor, SensorKind
from homeadl.events.activities import AWAY, DOOR, EAT, OTHER, SLEEP, group_of
from homeadl.events.rooms import guess_room_kind
from homeadl.events.sensors import ACTIVE_VALUES
from homeadl.events.times import DAY, HOUR, MINUTE, SECOND
from homeadl.recognition.recogniser import Label

AWAY_AFTER = 5 * MINUTE
QUIET = 15 * MINUTE
"""A silence this long has shown what it is."""

_ON_THE_DOORSTEP = 60 * SECOND  # the entrance may see someone this long after they shut the door
_IN_PASSING = 5 * SECOND  # and another room, this long
_TWICE = 3 * MINUTE  # longer than a consumer motion sensor takes to rearm
_DONE_SITTING = {SLEEP, EAT, "Relax", "Work", OTHER}
_MOVED_BY_PEOPLE = {SensorKind.MOTION, SensorKind.BED, SensorKind.VIBRATION, SensorKind.ITEM}


def is_telling(event: Event) -> bool:
    """Whether an event could say anything of a person, as a thermometer's cannot."""
    return event.sensor.kind is not SensorKind.AMBIENT or event.value in ("OPEN", "CLOSE")


def shows_someone(event: Event) -> bool:
    """Whether a person caused this. Timers switch lights, and motion sensors time out."""
    if event.sensor.kind is SensorKind.DOOR or event.value == "CLOSE":
        return True
    return event.sensor.kind in _MOVED_BY_PEOPLE and event.value in ACTIVE_VALUES


class Silence:
    """The time since the ``last`` label that told of a person."""

    def __init__(self, last: Label) -> None:
        self.last = last
        self._at_the_door = _is_outside_door(last.event)
        self._stirred = last.event.time

    def is_broken_by(self, label: Label) -> bool:
        """Hear the next label. The fridge at night, for one, does not break a silence."""
        event, last = label.event, self.last.event
        if _is_outside_door(event):
            return True
        if not is_telling(event):
            return False
        if self._at_the_door:
            return shows_someone(event) and self._is_home(event)
        elsewhere = event.sensor.room != last.sensor.room
        return shows_someone(event) or not (elsewhere and group_of(self.means(QUIET)) == SLEEP)

    def _is_home(self, event: Event) -> bool:
        """Sensors see someone leaving, and later a sunbeam. Only a person stirs them twice."""
        after = abs(event.time - self.last.event.time)
        if after < AWAY_AFTER:
            doorstep = event.sensor.room_kind is RoomKind.ENTRANCE
            return after > (_ON_THE_DOORSTEP if doorstep else _IN_PASSING)
        before, self._stirred = self._stirred, event.time
        return event.sensor.kind is not SensorKind.MOTION or event.time - before < _TWICE

    def means(self, length: int) -> str:
        """The activity that fills a silence of this length after the last label."""
        activity, room = self.last.activity, self.last.event.sensor.room_kind
        group = group_of(activity)
        leaving = self._at_the_door or (group == DOOR and room is RoomKind.ENTRANCE)
        if leaving and length >= AWAY_AFTER:
            return AWAY
        if length < QUIET:
            return activity
        if room is RoomKind.BEDROOM and (activity == OTHER or group not in _DONE_SITTING):
            return SLEEP
        return activity if group in _DONE_SITTING else OTHER

    @property
    def longest(self) -> int:
        """Beyond this length the silence means nothing: the sensors may be down."""
        activity = self.means(QUIET)
        return (
            30 * DAY if activity == AWAY else 14 * HOUR if group_of(activity) == SLEEP else 5 * HOUR
        )


def is_way_in(event: Event) -> bool:
    """Whether this is where someone who comes home is first seen."""
    return event.sensor.room_kind in (RoomKind.ENTRANCE, RoomKind.HALL)


def _is_outside_door(event: Event) -> bool:
    is_door = event.sensor.kind is SensorKind.DOOR or event.value in ("OPEN", "CLOSE")
    return is_door and _leads_outside(event.sensor)


@lru_cache(maxsize=1024)
def _leads_outside(sensor: Sensor) -> bool:
    in_hall = sensor.room_kind is RoomKind.HALL
    return (guess_room_kind(sensor.name) if in_hall else sensor.room_kind) is RoomKind.ENTRANCE
