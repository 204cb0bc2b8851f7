"""A bench with all three inputs, and the messages that their senders write."""

from datetime import UTC, datetime

from homeadl.daemon.turn import Message, encode
from homeadl.events.times import SECOND, from_datetime, iso
from homeadl.store.events import read_events
from homeadl.store.gaps import read_gaps
from homeadl.store.sensors import Registry
from tests.rig import Bench

START = from_datetime(datetime(2024, 3, 5, 7, tzinfo=UTC))
FORWARDED = "homeadl/home_assistant/sensors"
STATUS = "homeassistant/status"


def state(entity_id, said, second, old=None, **about):
    """One entity as the blueprint describes it."""
    return {
        "entity_id": entity_id,
        "state": said,
        "old": old,
        "changed": iso(START + round(second * SECOND), UTC),
        "area": "Kitchen",
        "device_class": "power" if entity_id.startswith("sensor.") else "motion",
        **about,
    }


def change(*args, **about):
    return FORWARDED, {"version": 1, "states": [state(*args, **about)]}


def snapshot(*states, **more):
    return FORWARDED, {"version": 1, "snapshot": True, "states": states, **more}


def streamed(entity_id, said, second=None):
    """What statestream sends for one state: with its time, if ``second`` is given."""
    base = f"homeassistant/{entity_id.replace('.', '/')}"
    times = [] if second is None else [iso(START + round(second * SECOND), UTC)]
    return [(f"{base}/state", said), *((f"{base}/last_changed", time) for time in times)]


class Home(Bench):
    """Counts time in seconds from ``START``."""

    def __init__(self, folder, **settings):
        super().__init__(folder, **{"sources": ("statestream", "zigbee2mqtt"), **settings})

    def at(self, second, *messages, retained=False, **link):
        now = START + round(second * SECOND)
        raw = [(t, p if isinstance(p, bytes) else encode(p)) for t, p in messages]
        return self.turn(now, [Message(t, p, now, retained, 1) for t, p in raw], **link)

    def read(self, query):
        with self.store.reading() as db:
            return query(db)

    @property
    def events(self):
        return self.read(lambda db: [(_second(e.time), e.value) for e in read_events(db)])

    @property
    def gaps(self):
        gaps = self.read(read_gaps)
        return [(g.subject, _second(g.start), g.end and _second(g.end)) for g in gaps if g.subject]

    @property
    def sensors(self):
        return self.read(Registry).by_name


def _second(time):
    return (time - START) / SECOND
