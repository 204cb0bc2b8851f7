"""Importing Home Assistant's history: which entities to take, and storing their past."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from homeadl.errors import InputError
from homeadl.events import Sensor
from homeadl.events.times import wall_clock
from homeadl.home.entities import FORWARDED, register
from homeadl.home.importing import import_events
from homeadl.home.overlap import add_new_gaps, unheard_events
from homeadl.home.zone import home_zone
from homeadl.progress import Report, silently
from homeadl.sources.history import is_url
from homeadl.sources.history.api import Api
from homeadl.sources.history.recorder import is_recorder, open_recorder
from homeadl.sources.history.records import History, relive
from homeadl.sources.history.table import read_table
from homeadl.sources.home_assistant.entities import Entity, sensor_of
from homeadl.store import Store
from homeadl.store.facts import ZONE, revise
from homeadl.store.sensors import Registry


class Imported(NamedTuple):
    """How many events were added, how many had been stored before, and from which sensors."""

    added: int
    known: int
    sensors: list[Sensor]


def import_history(
    store: Store,
    source: str,
    *,
    token: str = "",
    patterns: Sequence[str] = (),
    label: str = "homeadl",
    days: int = 10,
    timezone: str | None = None,
    report: Report = silently,
) -> Imported:
    """Import from a recorder database, a CSV export or a URL."""
    with store.reading() as db:
        forwarded = {entity.entity_id: entity for entity in FORWARDED.get(db)}
    opened, labelled = _open(source, token, label, days)
    with opened as history:
        entities = [forwarded.get(entity.entity_id, entity) for entity in history.entities]
        sensors = _choose(entities, patterns, labelled | set(forwarded))
        if not sensors:
            raise InputError(
                f"{source} holds no entity that tells of a person; name some with --entity"
            )
        with store.reading() as db:
            stored = Registry(db).by_name
        pasts = {}
        for done, (entity, sensor) in enumerate(sensors.items()):
            report("Reading", done / len(sensors))
            same = stored.get(sensor.name)
            pasts[entity] = relive(history, entity, same.sensor if same else sensor)
    with store.writing() as db:
        if history.zone and not timezone:
            ZONE.set(db, history.zone)
        zone, registry = home_zone(db, timezone), Registry(db)
        known = {entity: register(db, registry, entity, sensors[entity]) for entity in sensors}
        revise(db)
    named = [(known[entity].sensor, past) for entity, past in pasts.items()]
    with store.reading() as db:
        events = unheard_events(db, named)
    added = import_events(store, events, zone, report)
    with store.writing() as db:
        add_new_gaps(db, [gap for past in pasts.values() for gap in past.gaps])
    found = sum(len(past.events) for past in pasts.values())
    return Imported(added, found - added, [sensor for sensor, _ in named])


def _open(
    source: str, token: str, label: str, days: int
) -> tuple[AbstractContextManager[History], set[str]]:
    if is_url(source):
        history, labelled = Api(source, token).history(label, days, wall_clock())
        return nullcontext(history), labelled
    path = Path(source)
    return open_recorder(path) if is_recorder(path) else nullcontext(read_table(path)), set()


def _choose(
    entities: list[Entity], patterns: Sequence[str], labelled: Collection[str]
) -> dict[Entity, Sensor]:
    """Those that a person names, or else has labelled, or else all that tell of a person."""
    if patterns:
        picked = []
        for pattern in patterns:
            matching = [e for e in entities if fnmatchcase(e.entity_id, pattern.lower())]
            named = [structs.replace(e, chosen=e.chosen or "*" not in pattern) for e in matching]
            if not any(map(sensor_of, named)):
                raise InputError(f"--entity {pattern} matches no on/off or power entity; check it")
            picked += named
    else:
        picked = [entity for entity in entities if entity.entity_id in labelled] or entities
    usable = {
        entity.entity_id: (entity, sensor) for entity in picked if (sensor := sensor_of(entity))
    }
    return dict(usable.values())
