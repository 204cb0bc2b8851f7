"""Labels for short scenes in a flat."""

from homeadl.events import Event
from homeadl.events.sensors import describe_sensor
from homeadl.events.times import DAY, SECOND
from homeadl.recognition.recogniser import Label

MIDNIGHT = 20_000 * DAY


def at(seconds):
    return MIDNIGHT + round(seconds * SECOND)


def label(seconds, activity, room, detail="Motion", value="ON"):
    return Label(Event(at(seconds), describe_sensor(detail, value, room), value), activity, 0.8)


def doing(activity, room, start, end, every=5):
    return [label(seconds, activity, room) for seconds in range(start, end, every)]


def door(seconds, activity="Leave_Home"):
    return [
        label(seconds, activity, "Hall", "FrontDoor", "OPEN"),
        label(seconds + 5, activity, "Hall", "FrontDoor", "CLOSE"),
    ]
