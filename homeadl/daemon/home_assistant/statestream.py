"""The input from mqtt_statestream."""

import msgspec

from homeadl.daemon.home_assistant.hearing import Hearing
from homeadl.daemon.home_assistant.status import is_birth, status_topic
from homeadl.daemon.turn import Message, Part, Turn
from homeadl.sources.home_assistant.entities import DOMAINS, Entity
from homeadl.sources.home_assistant.levels import Source
from homeadl.sources.home_assistant.statestream import LEAVES, Statestream, Waiting
from homeadl.store.facts import Fact

_ENTITIES = Fact[list[Entity]]("statestream_entities", list[Entity], [])
_WAITING = Fact[Waiting | None]("statestream_waiting", Waiting | None, None)


class StatestreamInput(Part):
    """Stores the states that wait for their times, since the broker will not send them again."""

    def __init__(self, turn: Turn, hearing: Hearing) -> None:
        base = turn.settings.statestream_topic
        self.topics = (
            status_topic(turn),
            *(f"{base}/{domain}/+/{leaf}" for domain in DOMAINS for leaf in LEAVES),
        )
        entities = {entity.entity_id: entity for entity in _ENTITIES.get(turn.db)}
        self._stream = Statestream(entities, _WAITING.get(turn.db) or Waiting())
        self._saved = msgspec.json.encode(self._stream.waiting)
        self._hearing = hearing
        self._qos = 1
        self._received: int | None = None

    def receive(self, turn: Turn, message: Message) -> None:
        hearing = self._hearing
        received = self._received = message.received
        if message.topic != self.topics[0]:
            domain, name, leaf = message.topic.split("/")[-3:]
            self._stream.receive(
                f"{domain}.{name}", leaf, message.payload, received, retained=message.retained
            )
            if not message.retained:
                self._qos = message.qos
                hearing.resume(turn, Source.STATESTREAM, received)
        elif not message.retained:
            readings = self._stream.turn_over(online=is_birth(message))
            hearing.take(turn, Source.STATESTREAM, readings, received, self._qos)
            follow = hearing.resume if is_birth(message) else hearing.interrupt
            follow(turn, Source.STATESTREAM, received)

    def advance(self, turn: Turn) -> None:
        stream = self._stream
        # While messages are coming, a state's time may be among those that we have yet to read.
        now, self._received = self._received or turn.now, None
        self._hearing.take(turn, Source.STATESTREAM, stream.readings(now), now, self._qos)
        if stream.learned:
            _ENTITIES.set(turn.db, list(stream.entities.values()))
            stream.learned = False
        if (waiting := msgspec.json.encode(stream.waiting)) != self._saved:
            _WAITING.set(turn.db, stream.waiting)
            self._saved = waiting
