"""The messages of deploy/blueprints/forward_sensors.yaml: one change, or a snapshot of all."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from homeadl.sources.home_assistant.entities import Entity, meaning
from homeadl.sources.home_assistant.levels import News, Reading
from homeadl.sources.home_assistant.payloads import decode, time_of

LARGEST_PAYLOAD = 1_000_000

EntityId = Annotated[str, Meta(pattern=r"^[a-z_]+\.\w+\Z", max_length=255)]
_Text = Annotated[str, Meta(max_length=1000)]


class State(Struct, frozen=True):
    """``state`` is None for an entity that has none yet, and ``old`` in a snapshot."""

    entity_id: EntityId
    state: str | None = None
    changed: str | None = None
    old: str | None = None
    name: _Text = ""
    area: _Text = ""
    device_class: _Text = ""
    unit: _Text = ""
    chosen: bool = True

    @property
    def entity(self) -> Entity:
        return Entity(
            self.entity_id, self.name, self.area, self.device_class, self.unit, self.chosen
        )

    def reading(self, *, retained: bool) -> Reading:
        entity = self.entity
        new, old = meaning(entity, self.state), meaning(entity, self.old)
        if retained or new is None or old is None or new == old:
            news = News.LEVEL
        else:
            news = News.CHANGE if isinstance(new, bool) else News.REPORT
        return Reading(entity, new, time_of(self.changed or ""), news)


class Forwarded(Struct, frozen=True):
    """One message. ``renamed`` gives the new id of an entity by its old one."""

    version: Literal[1]
    states: list[State]
    snapshot: bool = False
    zone: _Text = ""
    renamed: dict[EntityId, EntityId] = {}


_DECODER = msgspec.json.Decoder(Forwarded)


def read_forwarded(payload: bytes) -> Forwarded:
    return decode(payload, _DECODER, "the blueprint's message", LARGEST_PAYLOAD)
