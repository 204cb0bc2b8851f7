"""mqtt_statestream: an entity's state, then its time and its attributes, each on its own topic.

A state waits a moment for its time. One that Home Assistant queued while the broker was away never
gets it, and arrives after newer states; so from its return until it says ``online``, each state
is in doubt.
"""

import msgspec
from msgspec import Struct, field, structs

from homeadl.errors import InputError
from homeadl.events.times import EVER, SECOND
from homeadl.sources.home_assistant.entities import Entity, meaning, sensor_of
from homeadl.sources.home_assistant.levels import News, Reading
from homeadl.sources.home_assistant.payloads import decode, time_of

_FIELDS = {"device_class": "device_class", "unit_of_measurement": "unit", "friendly_name": "name"}
_ATTRIBUTE = msgspec.json.Decoder(str | None)

LEAVES = ("state", "last_changed", *_FIELDS)
LARGEST_PAYLOAD = 1024
MOST_ENTITIES = 20_000

_PATIENCE = SECOND
_RECONNECTING = 15 * SECOND


class _State(Struct, array_like=True):
    text: str
    received: int
    retained: bool
    doubtful: bool
    changed: int | None = None

    @property
    def wants_time(self) -> bool:
        """After an outage, "unavailable" is old news that would take a newer state's time."""
        stale = self.doubtful and self.text in ("unavailable", "unknown")
        return self.changed is None and not (self.retained or stale)


class Waiting(Struct):
    """States that were acknowledged but are not yet readings, which a restart must not lose."""

    states: dict[str, list[_State]] = field(default_factory=dict)
    stamped: bool = False
    """The stream has been sending times."""


class Statestream:
    """Puts each entity's messages together again."""

    def __init__(self, entities: dict[str, Entity], waiting: Waiting) -> None:
        self.entities, self.waiting = entities, waiting
        self.learned = False
        """``entities`` has changed; whoever saves it clears this."""
        self._retained_times: dict[str, int] = {}
        self._newest: dict[str, _State] = {}
        self._away = False
        self._doubt_until = EVER

    def receive(
        self, entity_id: str, leaf: str, payload: bytes, received: int, *, retained: bool
    ) -> None:
        if len(payload) > LARGEST_PAYLOAD or len(entity_id) > LARGEST_PAYLOAD:
            raise InputError(f"a statestream message is over {LARGEST_PAYLOAD} bytes")
        entity = self.entities.get(entity_id)
        if entity is None and len(self.entities) + len(self.waiting.states) >= MOST_ENTITIES:
            raise InputError(f"statestream sends over {MOST_ENTITIES:,} entities; filter it")
        text = payload.decode(errors="replace")
        if leaf in _FIELDS:
            said = decode(payload or b"null", _ATTRIBUTE, leaf, LARGEST_PAYLOAD)
            self._learn(entity or Entity(entity_id), _FIELDS[leaf], said or "")
        elif not text or text.startswith('"') or (entity and not sensor_of(entity)):
            return  # a cleared topic, an attribute that is called "state", or no concern of ours
        elif leaf == "last_changed":
            self._date(entity_id, time_of(text), retained=retained)
        else:
            if self._away and not retained:
                self._away, self._doubt_until = False, received + _RECONNECTING
                self._newest.clear()
            state = _State(text, received, retained, received < self._doubt_until)
            self.waiting.states.setdefault(entity_id, []).append(state)

    def turn_over(self, *, online: bool) -> list[Reading]:
        """Home Assistant has come or gone: no time will follow for any state that is waiting."""
        self._away, self._doubt_until = not online, EVER
        return self.readings(None)

    def readings(self, now: int | None) -> list[Reading]:
        """Those that are complete, or have waited long enough; all of them if ``now`` is None."""
        found = []
        for entity_id, states in list(self.waiting.states.items()):
            while states and (now is None or self._is_ready(entity_id, states[0], now)):
                if entity_id not in self.entities:
                    self.entities[entity_id], self.learned = Entity(entity_id), True
                if reading := self._read(self.entities[entity_id], states.pop(0)):
                    found.append(reading)
            if not states:
                del self.waiting.states[entity_id]
        return found

    def _learn(self, entity: Entity, key: str, text: str) -> None:
        """An entity that sends attributes, but no device class, has none."""
        said = {"device_class": entity.device_class or "", key: text}
        if (described := structs.replace(entity, **said)) != self.entities.get(entity.entity_id):
            self.entities[entity.entity_id], self.learned = described, True

    def _date(self, entity_id: str, time: int, *, retained: bool) -> None:
        if retained:
            if len(self._retained_times) < MOST_ENTITIES:
                self._retained_times[entity_id] = time
            return
        self.waiting.stamped = True
        for state in self.waiting.states.get(entity_id, ()):
            if state.wants_time:
                state.changed = time
                return

    def _is_ready(self, entity_id: str, state: _State, now: int) -> bool:
        settled = entity_id in self.entities and not state.retained  # or attributes may follow
        complete = not (state.wants_time and self.waiting.stamped)
        return (settled and complete) or abs(now - state.received) >= _PATIENCE

    def _read(self, entity: Entity, state: _State) -> Reading | None:
        said, sure = meaning(entity, state.text), not state.retained
        if state.retained:
            state.changed = self._retained_times.pop(entity.entity_id, None)
        elif state.doubtful:
            newer = self._newest.get(entity.entity_id)
            if newer and state.changed is None and (newer.changed is not None or said is None):
                return None
            if said is not None:
                self._newest[entity.entity_id] = state
            sure = newer is not None and state.changed is not None
        elif state.changed is None:
            self.waiting.stamped = False
        time = state.received if state.changed is None else state.changed
        return Reading(
            entity, said, time, News.REPORT if sure else News.LEVEL, time == state.changed
        )
