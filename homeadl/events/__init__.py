"""The words that every other package speaks: event, sensor, room, span, episode and gap."""

from homeadl.events.records import Episode, Event, Gap, GapCause, Span
from homeadl.events.rooms import RoomKind
from homeadl.events.sensors import Sensor, SensorKind

__all__ = ["Episode", "Event", "Gap", "GapCause", "RoomKind", "Sensor", "SensorKind", "Span"]
