"""Checks of the sensors: is each one heard, and does homeadl know where it is?"""

from collections.abc import Iterator

from sqlalchemy import Connection

from homeadl.doctor.findings import Finding, Grade, ago
from homeadl.events import GapCause, RoomKind, SensorKind
from homeadl.home.entities import FORWARDED
from homeadl.home.silence import silent_sensors
from homeadl.store.gaps import OpenGaps
from homeadl.store.levels import read_levels
from homeadl.store.sensors import KnownSensor, Registry


def check_sensors(db: Connection, registry: Registry, now: int) -> Iterator[Finding]:
    subject, gaps = "Sensors", OpenGaps(db).current.values()
    watched = [
        known
        for known in registry.by_id.values()
        if not known.ignored and known.sensor.kind is not SensorKind.AMBIENT
    ]
    if not watched:
        yield Finding(
            Grade.WARNING, subject, "none yet; docs/home-assistant.md shows how to add some"
        )
        return
    latest = max((known.heard for known in watched if known.heard is not None), default=None)
    yield Finding(Grade.OK, subject, f"{len(watched)} in use, last heard {ago(latest, now)}")
    for gap in gaps:
        if gap.cause is GapCause.SOURCE:
            text = f"the {gap.subject} input was lost {ago(gap.start, now)}; check its sender"
            yield Finding(Grade.PROBLEM, subject, text)
    for name, since in silent_sensors(registry, gaps, now).items():
        advice = f"check its battery and label, or run 'homeadl sensors ignore {name}'"
        yield Finding(Grade.WARNING, subject, f"{name} fell silent {ago(since, now)}; {advice}")
    for name in _only_imported(db, registry, watched):
        advice = f"give it the blueprint's label, or run 'homeadl sensors ignore {name}'"
        yield Finding(Grade.WARNING, subject, f"{name} is known only from history; {advice}")
    yield from _check_rooms(watched)
    if lossy := sum(known.qos == 0 for known in watched):
        yield Finding(
            Grade.WARNING,
            subject,
            f"{lossy} at QoS 0, whose events are lost while the daemon is away; send at QoS 1, "
            "or give Mosquitto 'queue_qos0_messages true'",
        )


def _only_imported(db: Connection, registry: Registry, watched: list[KnownSensor]) -> list[str]:
    """The sensors that the blueprint leaves out, and that no other input has told of."""
    if not FORWARDED.get(db):
        return []
    live = {registry.by_name[name].id for name in read_levels(db).keys() & registry.by_name.keys()}
    return [known.sensor.name for known in watched if known.qos is None and known.id not in live]


def _check_rooms(watched: list[KnownSensor]) -> Iterator[Finding]:
    subject = "Rooms"
    for known in watched:
        if known.sensor.room_kind is RoomKind.OTHER and not known.edited:
            name = known.sensor.name
            advice = f"run 'homeadl sensors set {name} --room-kind KIND'"
            yield Finding(Grade.WARNING, subject, f"{name} is in no known kind of room; {advice}")
    if not any(known.sensor.room_kind is RoomKind.ENTRANCE for known in watched):
        text = "none is at the front door, so being away looks like resting; put one there, or"
        yield Finding(Grade.WARNING, subject, f"{text} give the nearest --room-kind entrance")
