"""Sensors: what they are called, where they are and what they sense."""

import re
from enum import StrEnum

from msgspec import Struct

from homeadl.events.names import one_word, words
from homeadl.events.rooms import RoomKind, guess_room_kind

NO_ROOM = "Unknown"
ACTIVE_VALUES = frozenset({"ON", "OPEN", "ABSENT", "START"})
"""Values that mean "in use": an item is in use while it is absent from its place."""
IDLE_VALUES = frozenset({"OFF", "CLOSE", "PRESENT", "END"})


class SensorKind(StrEnum):
    """What a sensor senses. ``AMBIENT`` (temperature, light level, battery) is not a person."""

    MOTION = "motion"
    DOOR = "door"
    LIGHT = "light"
    APPLIANCE = "appliance"
    MEDIA = "media"
    BED = "bed"
    VIBRATION = "vibration"
    ITEM = "item"
    AMBIENT = "ambient"


class Sensor(Struct, frozen=True, cache_hash=True):
    """One sensor. ``name`` is its identity; ``room`` is the household's word, or empty."""

    name: str
    room: str = ""
    room_kind: RoomKind = RoomKind.OTHER
    kind: SensorKind = SensorKind.MOTION


_CASAS_ID = re.compile(r"(?:^|[-/])([A-Z]{1,4})\d+(?:-[A-Z])?$")
_KIND_OF_PREFIX = {
    **dict.fromkeys(("M", "MA"), SensorKind.MOTION),
    **dict.fromkeys(("L", "LL"), SensorKind.LIGHT),
    **dict.fromkeys(("LS", "T", "BA", "BATP", "BATV", "P"), SensorKind.AMBIENT),
    "D": SensorKind.DOOR,
    "I": SensorKind.ITEM,
    "AD": SensorKind.APPLIANCE,
}
_KIND_OF_VALUE = {
    **dict.fromkeys(("OPEN", "CLOSE"), SensorKind.DOOR),
    **dict.fromkeys(("PRESENT", "ABSENT"), SensorKind.ITEM),
    **dict.fromkeys(("START", "END"), SensorKind.APPLIANCE),
}


def guess_sensor_kind(name: str, value: str) -> SensorKind:
    """Tell a sensor's kind from its CASAS id, or else from its name and a value that it sent."""
    if (match := _CASAS_ID.search(name)) and match[1] in _KIND_OF_PREFIX:
        return _KIND_OF_PREFIX[match[1]]
    if value in _KIND_OF_VALUE:
        return _KIND_OF_VALUE[value]
    said = set(words(name))
    if said & {"light", "lamp"} and not said & {"level", "sensor"}:
        return SensorKind.LIGHT
    if "media" in said:
        return SensorKind.MEDIA
    if said & {"switch", "plug", "power"}:
        return SensorKind.APPLIANCE
    return SensorKind.MOTION if value in ("ON", "OFF") else SensorKind.AMBIENT


def describe_sensor(
    detail: str, value: str, room: str = "", kind: SensorKind | None = None
) -> Sensor:
    """The sensor that a log line or message speaks of, with guesses for what it leaves out.

    A sensor is its room and its detail together, as two rooms may each have a "Door". A detail
    that holds a dot or a slash, such as an entity id, is unique already.

    >>> describe_sensor("Stove", "ON", "Kitchen").name
    'Kitchen/Stove'
    >>> describe_sensor("binary_sensor.hob", "ON", "Kitchen").name
    'binary_sensor.hob'
    """
    name = one_word(detail)
    room = one_word(room) if room.strip() not in ("", NO_ROOM, "Ignore") else ""
    if room and not {".", "/"} & set(name):
        name = f"{room}/{name}"
    return Sensor(name, room, guess_room_kind(room, detail), kind or guess_sensor_kind(name, value))
