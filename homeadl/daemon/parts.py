"""The daemon's parts in their order, and one turn through them all."""

import logging
import time
from collections.abc import Sequence
from functools import lru_cache

from paho.mqtt.client import topic_matches_sub
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from homeadl.daemon.home_assistant import Device, input_parts
from homeadl.daemon.intake import Intake
from homeadl.daemon.labelling import Labelling
from homeadl.daemon.listening import Listening
from homeadl.daemon.medication import Medication
from homeadl.daemon.topics import EventTopic, PingTopic, RetrainTopic
from homeadl.daemon.turn import Message, Part, Turn
from homeadl.errors import InputError
from homeadl.home.models import SERVING, sound_model
from homeadl.home.present import REFUSED
from homeadl.home.zone import keep_zone
from homeadl.settings import Settings
from homeadl.store import Store
from homeadl.store.database import outside_changes
from homeadl.store.events import last_added_time
from homeadl.store.gaps import OpenGaps
from homeadl.store.outbox import add_letter
from homeadl.store.sensors import Registry

log = logging.getLogger(__name__)


def _build_parts(turn: Turn) -> list[Part]:
    return [
        EventTopic(turn),
        RetrainTopic(turn),
        Listening(turn),
        *input_parts(turn),
        Intake(),
        Labelling(turn),
        Medication(turn),
        Device(turn),
        PingTopic(turn),  # last, so that a pong follows the labels of what came before it
    ]


class Parts:
    """Everything between a batch of messages and what to publish. It has no clock or network."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._parts: list[Part] = []
        self._last: Turn | None = None
        self._version = self._serving = -1
        self._next_complaint = 0.0
        self._receivers = lru_cache(maxsize=4096)(self._find_receivers)

    @property
    def topics(self) -> list[str]:
        """What to subscribe to; known after the first turn."""
        return sorted({topic for part in self._parts for topic in part.topics})

    def take_turn(
        self,
        messages: Sequence[Message],
        wall: int,
        *,
        connected: bool = True,
        joined: bool = False,
        caught_up: bool = True,
    ) -> Turn:
        """Commit one turn. If that fails, nothing has happened, and it may be tried again."""
        last, self._last = self._last, None
        with self._store.writing() as db:
            version = outside_changes(db)
            changed = last is None or last.changed or version != self._version
            turn = self._begin(db, wall, last, changed=changed)
            turn.connected, turn.joined = connected, joined
            turn.caught_up = caught_up or self._settings.clock == "events"
            if last is None or turn.zone != last.zone:
                self._parts = _build_parts(turn)
                self._receivers.cache_clear()
            elif changed:
                for part in self._parts:
                    part.reload(turn)
            for message in messages:
                self._receive(turn, message)
            for part in self._parts:
                part.advance(turn)
            for topic, payload in turn.delivered:
                add_letter(db, topic, payload)
            if turn.refused:
                self._count_refused(turn)
        self._last, self._version = turn, version
        return turn

    def _begin(self, db: Connection, wall: int, last: Turn | None, *, changed: bool) -> Turn:
        settings, now = self._settings, wall
        if settings.clock == "events":
            now = last.now if last and last.now else last_added_time(db)
        if last and not changed:
            return Turn(db, settings, last.zone, last.sensors, last.gaps, last.model, now)
        same = SERVING.get(db) == self._serving
        model = last.model if last and same else sound_model(self._store.folder, db, wall)
        self._serving = SERVING.get(db)
        zone = keep_zone(db, settings.timezone)
        return Turn(db, settings, zone, Registry(db), OpenGaps(db), model, now)

    def _find_receivers(self, topic: str) -> list[Part]:
        return [p for p in self._parts if any(topic_matches_sub(f, topic) for f in p.topics)]

    def _receive(self, turn: Turn, message: Message) -> None:
        for part in self._receivers(message.topic):
            try:
                part.receive(turn, message)
            except InputError as error:
                turn.refused.append(f"{message.topic[:100]}: {error}")
            except DBAPIError:
                raise
            except Exception as error:
                # The broker would send it again after a crash, and so stop the daemon for good.
                log.debug("a message could not be read", exc_info=True)
                turn.refused.append(f"{message.topic[:100]}: unforeseen {error!r:.200}")

    def _count_refused(self, turn: Turn) -> None:
        count = REFUSED.get(turn.db)[0] + len(turn.refused)
        REFUSED.set(turn.db, (count, turn.refused[-1]))
        if time.monotonic() >= self._next_complaint:
            self._next_complaint = time.monotonic() + 10
            log.warning("refused a message (%d so far): %r", count, turn.refused[-1])
