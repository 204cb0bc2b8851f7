"""What happened, and when. Every time is UTC microseconds (see ``times``)."""

from enum import StrEnum

from msgspec import Struct

from homeadl.events.sensors import Sensor


class Event(Struct, frozen=True, gc=False):
    """A sensor changed.

    ``label`` is what a person said was happening, never a model's guess. ``repeat`` numbers a
    log's identical lines from 0, which tells them apart from a message delivered twice.
    """

    time: int
    sensor: Sensor
    value: str
    label: str | None = None
    repeat: int = 0


class Span(Struct, frozen=True):
    """A person's label for the time from ``start`` up to, but not including, ``end``."""

    activity: str
    start: int
    end: int


class Episode(Struct, frozen=True):
    """A run of one activity from ``start`` up to ``end``; ``corrected`` if a person named it."""

    activity: str
    start: int
    end: int
    room: str = ""
    confidence: float = 1.0
    corrected: bool = False


class GapCause(StrEnum):
    """Who was not heard."""

    DAEMON = "daemon"
    BROKER = "broker"
    SOURCE = "source"
    SENSOR = "sensor"


class Gap(Struct, frozen=True):
    """A time in which events may have gone unheard. ``end`` is None while it lasts.

    ``subject`` names the sensor, or the source (such as Home Assistant), that was not heard.
    """

    cause: GapCause
    start: int
    end: int | None = None
    subject: str = ""
