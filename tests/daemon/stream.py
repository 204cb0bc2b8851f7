"""A simulated day, as messages."""

from datetime import UTC, date
from functools import cache

from msgspec.structs import replace

from homeadl.events.times import SECOND
from homeadl.simulator import simulate
from homeadl.sources.message import write_message
from homeadl.store import Store
from homeadl.store.events import read_events


@cache
def day(number=0):
    return [replace(e, label=None) for e in simulate(1, start=date(2024, 3, 4 + number), pace=0.5)]


def message(event):
    return "homeadl/event", write_message(event, UTC)


def live_through(bench, events, size=25):
    """Deliver events on the wall clock in small batches, each just after its last event."""
    for at in range(0, len(events), size):
        batch = events[at : at + size]
        turn = bench.turn(batch[-1].time + SECOND, map(message, batch))
    return turn


def stored(data_dir):
    with Store(data_dir) as store, store.reading() as db:
        return list(read_events(db, ignored=True))
