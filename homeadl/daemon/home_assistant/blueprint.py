"""The blueprint's input. Its snapshots, five minutes apart, are also Home Assistant's pulse."""

from contextlib import suppress

from homeadl.daemon.home_assistant.hearing import Hearing
from homeadl.daemon.home_assistant.status import is_birth, status_topic
from homeadl.daemon.turn import Message, Part, Turn
from homeadl.errors import SettingsError
from homeadl.events.times import MINUTE, zone_named
from homeadl.home.entities import FORWARDED, SNAPSHOT_AT
from homeadl.sources.home_assistant.blueprint import Forwarded, read_forwarded
from homeadl.sources.home_assistant.levels import Source
from homeadl.store.facts import ZONE

LONGEST_SILENCE = 11 * MINUTE
"""Two snapshots have not come."""


class BlueprintInput(Part):
    """Asks for a snapshot whenever either side has been away."""

    def __init__(self, turn: Turn, hearing: Hearing) -> None:
        self.topics = (turn.topic("home_assistant/sensors"), status_topic(turn))
        self._hearing = hearing
        self._heard_at = SNAPSHOT_AT.get(turn.db)
        self._expecting_since = turn.now

    def receive(self, turn: Turn, message: Message) -> None:
        if message.topic == self.topics[0]:
            self._take(turn, read_forwarded(message.payload), message)
        elif is_birth(message):
            _ask_for_snapshot(turn)
        elif not message.retained:
            self._hearing.interrupt(turn, Source.BLUEPRINT, message.received)

    def advance(self, turn: Turn) -> None:
        if turn.joined:
            _ask_for_snapshot(turn)
        listening = turn.connected and turn.caught_up and turn.settings.clock == "wall"
        if not listening or turn.now < self._expecting_since:
            self._expecting_since = turn.now
        elif self._heard_at and turn.now - self._expecting_since > LONGEST_SILENCE:
            self._hearing.interrupt(turn, Source.BLUEPRINT, min(self._heard_at, turn.now))
            self._expecting_since = turn.now

    def _take(self, turn: Turn, said: Forwarded, message: Message) -> None:
        hearing, received = self._hearing, message.received
        loaded = [state for state in said.states if state.state is not None]
        readings = [state.reading(retained=message.retained) for state in loaded]
        if not message.retained:
            hearing.resume(turn, Source.BLUEPRINT, received)
            self._heard_at = self._expecting_since = received
        hearing.rename(turn, said.renamed)
        if said.snapshot and not message.retained:
            unlabelled = hearing.levels.keys() - {state.entity_id for state in said.states}
            hearing.lose(turn, Source.BLUEPRINT, unlabelled, received)
            SNAPSHOT_AT.set(turn.db, received)
            FORWARDED.set(turn.db, [state.entity for state in loaded])
        hearing.take(turn, Source.BLUEPRINT, readings, received, message.qos)
        if said.zone and said.zone != turn.zone.key and not turn.settings.timezone:
            with suppress(SettingsError):  # a zone that is newer than our tables
                ZONE.set(turn.db, zone_named(said.zone).key)
                turn.changed = True


def _ask_for_snapshot(turn: Turn) -> None:
    turn.publish(turn.topic("home_assistant/get"), "")
