"""Home Assistant's entities as sensors of the home."""

from msgspec import structs
from sqlalchemy import Connection

from homeadl.events import Sensor
from homeadl.sources.home_assistant.entities import Entity
from homeadl.store.facts import Fact
from homeadl.store.sensors import KnownSensor, Registry

SNAPSHOT_AT = Fact("snapshot_at", int, 0)
"""When the blueprint's last snapshot arrived."""

FORWARDED = Fact[list[Entity]]("forwarded", list[Entity], [])
"""The entities in that snapshot, of use or not, but none that is disabled."""


def register(db: Connection, registry: Registry, entity: Entity, sensor: Sensor) -> KnownSensor:
    """Store ``sensor``. What was only guessed from a name never replaces what is stored."""
    if entity.area:
        return registry.describe(db, sensor)
    known = registry.resolve(db, sensor)
    if sensor == known.sensor:
        return known
    placed = sensor if sensor.room and not known.sensor.room else known.sensor
    kind = sensor.kind if entity.device_class else known.sensor.kind
    return registry.describe(db, structs.replace(placed, kind=kind))
