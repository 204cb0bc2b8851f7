"""A turn is one transaction: a batch of messages, or a tick of the clock, seen by every part.

Nothing that a part publishes leaves before the turn is committed. If the commit fails, the parts
are thrown away, built anew from the database and given the same messages again. So a part keeps
in memory only what it can rebuild.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct
from sqlalchemy import Connection

from homeadl.events import Episode, Event
from homeadl.home.present import Present
from homeadl.recognition.model import Model
from homeadl.settings import Settings
from homeadl.store.gaps import OpenGaps
from homeadl.store.sensors import Registry


class Message(Struct, frozen=True):
    """One MQTT message. ``retained`` means that it was replayed to us because we subscribed."""

    topic: str
    payload: bytes
    received: int
    retained: bool = False
    qos: int = 0


@dataclass
class Turn:
    """What the parts read, and leave for each other, in the order in which they act."""

    db: Connection
    settings: Settings
    zone: ZoneInfo
    sensors: Registry
    gaps: OpenGaps
    model: Model
    now: int
    """On the events clock, the last event's time: 0 until there has been one."""
    connected: bool = True
    joined: bool = False
    """The connection to the broker is new in this turn."""
    caught_up: bool = True
    """False while a backlog may still be on its way: draw no conclusion from silence."""

    heard: list[Event] = field(default_factory=list)
    """The events that sources found in this turn's messages."""
    fresh: list[Event] = field(default_factory=list)
    """Those that were not stored before, each with its sensor as the home knows it."""
    episodes: list[Episode] = field(default_factory=list)
    """The present's episodes that have just settled and ended."""
    corrected: bool = False
    """Set this after adding a correction, so that the current activity follows it."""
    changed: bool = False
    """Set this after changing what other parts keep in memory: the next turn reloads them."""
    present: Present = field(default_factory=Present)
    components: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Entities that a part adds to the Home Assistant device."""
    refused: list[str] = field(default_factory=list)
    """Why each malformed or excessive input was turned away."""

    published: list[tuple[str, bytes]] = field(default_factory=list)
    shown: dict[str, bytes] = field(default_factory=dict)
    delivered: list[tuple[str, bytes]] = field(default_factory=list)
    show_all: bool = False
    """Set this to send every retained topic again."""

    def topic(self, name: str) -> str:
        """One of this home's own topics."""
        return f"{self.settings.prefix}/{name}"

    def publish(self, topic: str, payload: object) -> None:
        """Send once, if the broker is there."""
        self.published.append((topic, encode(payload)))

    def show(self, topic: str, payload: object) -> None:
        """Keep a retained topic at this value: sent on change, and after every reconnection."""
        self.shown[topic] = encode(payload)

    def deliver(self, topic: str, payload: object) -> None:
        """Store with this turn, and send until the broker acknowledges, across restarts too."""
        self.delivered.append((topic, encode(payload)))


def encode(payload: object) -> bytes:
    """Text goes as it is, and anything else as JSON."""
    return payload.encode() if isinstance(payload, str) else msgspec.json.encode(payload)


class Part:
    """One concern of the daemon. It is built with the first turn, and acts in every one."""

    topics: Sequence[str] = ()
    """The topic filters whose messages it receives."""

    def reload(self, turn: Turn) -> None:
        """The web page, a command or a worker has changed the database since the last turn."""

    def receive(self, turn: Turn, message: Message) -> None:
        """Take one message. An ``InputError`` counts it as malformed."""

    def advance(self, turn: Turn) -> None:
        """Act after the messages: with every event and at least once a second, so be cheap."""
