"""The home's sensors, under every name that they have had."""

from typing import Any

from msgspec import Struct, structs
from sqlalchemy import Boolean, Column, Connection, Integer, Table, Text, select

from homeadl.errors import InputError
from homeadl.events import RoomKind, Sensor, SensorKind
from homeadl.events.times import MINUTE
from homeadl.store.facts import revise
from homeadl.store.schema import metadata

MOST_SENSORS = 1000

sensors = Table(
    "sensors",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("room", Text, nullable=False),
    Column("room_kind", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("edited", Boolean, nullable=False, default=False),
    Column("ignored", Boolean, nullable=False, default=False),
    Column("heard", Integer),
    Column("qos", Integer),
)

aliases = Table(
    "aliases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("sensor_id", Integer, nullable=False),
)


class KnownSensor(Struct):
    """A stored sensor. ``edited`` means that a person set its room or kind, so no source may."""

    id: int
    sensor: Sensor
    edited: bool = False
    ignored: bool = False
    heard: int | None = None
    qos: int | None = None


class Registry:
    """Every sensor, in memory. A sensor keeps its first name, which is the one models know."""

    def __init__(self, db: Connection) -> None:
        self.by_id = {
            row.id: KnownSensor(
                row.id,
                Sensor(row.name, row.room, RoomKind(row.room_kind), SensorKind(row.kind)),
                row.edited,
                row.ignored,
                row.heard,
                row.qos,
            )
            for row in db.execute(select(sensors).order_by(sensors.c.name))
        }
        self.by_name = {known.sensor.name: known for known in self.by_id.values()}
        self.by_name |= {row.name: self.by_id[row.sensor_id] for row in db.execute(select(aliases))}

    def named(self, name: str) -> KnownSensor:
        """The sensor that a person asks for."""
        if name not in self.by_name:
            raise InputError(f"no sensor is called {name!r}; 'homeadl sensors' lists them")
        return self.by_name[name]

    def resolve(self, db: Connection, sensor: Sensor) -> KnownSensor:
        """The stored sensor of that name, which is added if it is new."""
        if known := self.by_name.get(sensor.name):
            return known
        # An export spells a bare id that was given a room as "Kitchen M014".
        bare = self.by_name.get(sensor.name.removeprefix(f"{sensor.room}/"))
        if bare and bare.sensor.room == sensor.room:
            return bare
        if len(self.by_id) >= MOST_SENSORS:
            raise InputError(
                f"{sensor.name!r} is refused, as a home may have {MOST_SENSORS} sensors; "
                "'homeadl sensors forget' removes those that do not belong"
            )
        added = db.execute(sensors.insert(), structs.asdict(sensor)).lastrowid
        known = self.by_id[added] = self.by_name[sensor.name] = KnownSensor(added, sensor)
        return known

    def describe(self, db: Connection, sensor: Sensor) -> KnownSensor:
        """Resolve, and take the room and kind from a source that knows them."""
        known = self.resolve(db, sensor)
        described = structs.replace(sensor, name=known.sensor.name)
        if not known.edited and described != known.sensor:
            known.sensor = described
            _update(db, known, **structs.asdict(described))
        return known

    def hear(self, db: Connection, known: KnownSensor, time: int, qos: int | None = None) -> None:
        """Note a sign of life, to the minute."""
        qos = known.qos if qos is None else qos
        if known.heard is None or time - known.heard >= MINUTE or qos != known.qos:
            known.heard, known.qos = max(time, known.heard or time), qos
            _update(db, known, heard=known.heard, qos=qos)

    def alias(self, db: Connection, name: str, known: KnownSensor) -> None:
        """From now on, ``name`` means ``known``."""
        db.execute(
            aliases.insert().prefix_with("OR REPLACE"), {"name": name, "sensor_id": known.id}
        )
        self.by_name[name] = known

    def edit(
        self, db: Connection, name: str, room: str, room_kind: RoomKind, kind: SensorKind
    ) -> None:
        """A person's word on a sensor's room and kind."""
        known = self.named(name)
        known.sensor, known.edited = Sensor(known.sensor.name, room, room_kind, kind), True
        _update(db, known, edited=True, **structs.asdict(known.sensor))
        revise(db)

    def ignore(self, db: Connection, name: str, ignored: bool = True) -> None:
        """An ignored sensor's events are still stored, but play no part in any label."""
        known = self.named(name)
        known.ignored = ignored
        _update(db, known, ignored=ignored)
        revise(db)

    def remove(self, db: Connection, number: int, heir: int | None = None) -> None:
        """Drop a sensor that has no events left, passing its names to ``heir`` if there is one."""
        known = self.by_id.pop(number)
        db.execute(sensors.delete().where(sensors.c.id == number))
        db.execute(aliases.delete().where(aliases.c.sensor_id == number))
        for name in [name for name, other in self.by_name.items() if other is known]:
            del self.by_name[name]
            if heir:
                self.alias(db, name, self.by_id[heir])
        if heir and known.heard is not None:
            self.hear(db, self.by_id[heir], known.heard, known.qos)
        revise(db)


def _update(db: Connection, known: KnownSensor, **values: Any) -> None:
    db.execute(sensors.update().where(sensors.c.id == known.id), values)
