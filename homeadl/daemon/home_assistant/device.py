"""Keeps the device's discovery message and its entities' states on the broker."""

from msgspec import Struct

from homeadl.daemon.home_assistant.correcting import activities
from homeadl.daemon.home_assistant.discovery import (
    Component,
    device_name,
    discovery,
    own_components,
)
from homeadl.daemon.home_assistant.health import health
from homeadl.daemon.home_assistant.status import is_birth, status_topic
from homeadl.daemon.turn import Message, Part, Turn
from homeadl.events.activities import UNKNOWN, spoken
from homeadl.events.times import EVER, MINUTE, SECOND, iso
from homeadl.store.facts import Fact

_TAKING_EFFECT = SECOND
"""Home Assistant rejects a state that comes on the heels of the option which allows it."""


class _Announced(Struct, frozen=True):
    options: list[str] = []
    platforms: dict[str, str] = {}
    """Of every entity that there has been, so that one which is gone can be removed."""


_ANNOUNCED = Fact("announced", _Announced, _Announced())


class Device(Part):
    """Acts last. Nothing that it shows changes with every event, which would fill the recorder."""

    def __init__(self, turn: Turn) -> None:
        self.topics = (status_topic(turn),)
        self._announced = _ANNOUNCED.get(turn.db)
        self._allowed_from = dict.fromkeys(self._announced.options, EVER)
        self._components: dict[str, Component] | None = None
        self._shown: tuple[object, ...] = ()
        self._activity: str | None = None
        self.reload(turn)

    def reload(self, turn: Turn) -> None:
        self._known = set(activities(turn.db, turn.model))
        self._checked = EVER

    def receive(self, turn: Turn, message: Message) -> None:
        turn.show_all |= is_birth(message)

    def advance(self, turn: Turn) -> None:
        present = turn.present
        activity = None if present.activity == UNKNOWN else spoken(present.activity)
        options = sorted(self._known.union(filter(None, (activity, self._activity))))
        if options != self._announced.options or turn.components != self._components:
            self._announce(turn, options)
        shown = (activity, present.since, present.room, present.asleep, present.away)
        allowed = not activity or abs(turn.now - self._allowed_from[activity]) >= _TAKING_EFFECT
        if shown != self._shown and (allowed or turn.settings.clock == "events"):
            self._shown, self._activity = shown, activity
            self._show_present(turn)
        if abs(turn.now - self._checked) >= MINUTE:
            self._checked = turn.now
            turn.show(turn.topic("home_assistant/health"), health(turn))

    def _announce(self, turn: Turn, options: list[str]) -> None:
        settings, self._components = turn.settings, dict(turn.components)
        components = own_components(settings.prefix, options) | turn.components
        platforms = {key: component["platform"] for key, component in components.items()}
        announced = _Announced(options, self._announced.platforms | platforms)
        removed = {key: was for key, was in announced.platforms.items() if key not in components}
        turn.show(
            f"{settings.discovery_topic}/device/{device_name(settings.prefix)}/config",
            discovery(settings.prefix, components, removed),
        )
        new_from = turn.now if self._announced.options else EVER
        self._allowed_from = {name: self._allowed_from.get(name, new_from) for name in options}
        if announced != self._announced:
            self._announced = announced
            _ANNOUNCED.set(turn.db, announced)

    def _show_present(self, turn: Turn) -> None:
        present = turn.present
        room = present.room.replace("_", " ") or None
        about = {"label": present.activity, "since": iso(present.since, turn.zone), "room": room}
        turn.show(
            turn.topic("home_assistant/present"),
            {
                "activity": self._activity,
                "room": room,
                "asleep": "ON" if present.asleep else "OFF",
                "away": "ON" if present.away else "OFF",
                "about": about,
            },
        )
