"""All the checks in their order. One that fails does not stop the others."""

from collections.abc import Iterator

from homeadl.doctor.broker import check_broker
from homeadl.doctor.findings import Finding, Grade, ago
from homeadl.doctor.home import check_database, check_model, check_zone
from homeadl.doctor.sensors import check_sensors
from homeadl.errors import StoreError
from homeadl.home.entities import FORWARDED, SNAPSHOT_AT
from homeadl.home.zone import home_zone
from homeadl.settings import Settings
from homeadl.store import Store
from homeadl.store.sensors import KnownSensor, Registry


class Checkup:
    """After ``findings``, ``sensors`` holds a row for each sensor."""

    def __init__(self, settings: Settings, now: int) -> None:
        self.sensors: list[tuple[object, ...]] = []
        self._settings, self._now = settings, now
        self._expects_blueprint = not settings.sources

    def findings(self) -> Iterator[Finding]:
        try:
            yield from self._check_home()
        except StoreError as error:
            yield Finding(Grade.PROBLEM, "Database", str(error))
        except OSError as error:
            text = f"{error.filename}: {error.strerror}; run this as the daemon's user"
            yield Finding(Grade.PROBLEM, "Database", text)
        yield from check_broker(self._settings, expects_blueprint=self._expects_blueprint)

    def _check_home(self) -> Iterator[Finding]:
        settings, now = self._settings, self._now
        with Store(settings.data_dir, create=False) as store, store.reading() as db:
            yield from check_database(store.folder, db, now)
            told = bool(settings.timezone or SNAPSHOT_AT.get(db))
            yield from check_zone(db, home_zone(db, settings.timezone), now, given=told)
            yield from check_model(store.folder, db, now)
            registry = Registry(db)
            yield from check_sensors(db, registry, now)
            self.sensors = [self._row(known) for known in registry.by_id.values()]
            has_none = not any(known.qos is not None for known in registry.by_id.values())
            self._expects_blueprint = bool(FORWARDED.get(db)) or (has_none and not settings.sources)

    def _row(self, known: KnownSensor) -> tuple[object, ...]:
        sensor = known.sensor
        return (
            f"{sensor.name} (ignored)" if known.ignored else sensor.name,
            sensor.room or "-",
            sensor.room_kind,
            sensor.kind,
            ago(known.heard, self._now),
            "-" if known.qos is None else known.qos,
        )
