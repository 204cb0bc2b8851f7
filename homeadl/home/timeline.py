"""The home's timeline: reading it, and working it out for stored events."""

from collections.abc import Iterator
from datetime import tzinfo
from itertools import chain, islice

from msgspec import structs
from sqlalchemy import Connection

from homeadl.events import Episode, Event
from homeadl.events.activities import UNKNOWN
from homeadl.events.times import DAY, HOUR, NEVER
from homeadl.home.models import serving_model
from homeadl.home.present import PRESENT, SETTLING_FROM
from homeadl.home.zone import home_zone
from homeadl.recognition.episodes import Episodes, overlay
from homeadl.recognition.model import Model
from homeadl.recognition.recogniser import MEMORY, Recogniser
from homeadl.recognition.window import WINDOW
from homeadl.store import Store
from homeadl.store.corrections import read_corrections
from homeadl.store.episodes import clear_marks, clip, newest_stale, read_episodes, replace_episodes
from homeadl.store.events import read_events, time_before
from homeadl.store.facts import HEARTBEAT, REVISION

DAYS_AT_ONCE = 12
RUN_UP = 300
"""Events that are labelled before the time of interest, to learn what was going on at its start."""


def read_timeline(db: Connection, start: int, end: int, now: int | None = None) -> list[Episode]:
    """The episodes that touch a time, with people's corrections laid over the model's.

    The last half hour has not settled, and shows the steadied live activity up to ``now``.
    """
    episodes = read_episodes(db, start, end)
    present, heartbeat = PRESENT.get(db), HEARTBEAT.get(db)
    running = now is not None and 0 < now - heartbeat < HOUR // 20
    until = now if now is not None and running else heartbeat
    current = Episode(present.activity, present.since, until, present.room, present.confidence)
    settled_until = max(episodes[-1].end if episodes else start, SETTLING_FROM.get(db) or start)
    for live in clip((*present.recent, current), settled_until, NEVER):
        if episodes and (episodes[-1].activity, episodes[-1].end) == (live.activity, live.start):
            episodes[-1] = structs.replace(episodes[-1], end=live.end)
        elif live.activity != UNKNOWN and live.start < end:
            episodes.append(live)
    # What crosses an edge is returned whole, so a correction beyond that edge may cut it.
    edges = [(e.start, e.end) for e in episodes[:1] + episodes[-1:]]
    edges += [(span.start, span.end) for span in read_corrections(db, start, end).values()]
    times = [start, end, *chain(*edges)]
    corrected = overlay(episodes, read_corrections(db, min(times), max(times)).values())
    return [episode for episode in corrected if episode.start < end and episode.end > start]


def recall(
    db: Connection, model: Model, zone: tzinfo, start: int, end: int
) -> tuple[Recogniser, Iterator[list[Event]]]:
    """A recogniser as it was shortly before ``start``, and batches to feed it up to ``end``."""
    first = time_before(db, start, RUN_UP) or start
    context = min(first - MEMORY, time_before(db, first, WINDOW) or first)
    recogniser = Recogniser(model, zone)
    for batch in _batches(read_events(db, context, first)):
        recogniser.prime(batch)
    return recogniser, _batches(read_events(db, first, end))


def refresh_timeline(store: Store) -> None:
    """Work out the episodes of every stale day, the latest first."""
    while True:
        with store.reading() as db:
            marks = newest_stale(db, DAYS_AT_ONCE)
            if not marks:
                return
            start, revision = min(marks), REVISION.get(db)
            end = min(max(marks) + DAY, SETTLING_FROM.get(db) or NEVER)
            episodes = _episodes(db, serving_model(store.folder, db), start, end)
        with store.writing() as db:
            if REVISION.get(db) == revision:  # or else events were erased or added meanwhile
                if start < end:
                    replace_episodes(db, start, end, episodes)
                clear_marks(db, marks.values())


def _episodes(db: Connection, model: Model, start: int, end: int) -> list[Episode]:
    recogniser, batches = recall(db, model, home_zone(db), start, end + HOUR)
    maker = Episodes()
    episodes: list[Episode] = []
    for batch in batches:
        recogniser.feed(batch)
        episodes += maker.feed(recogniser.settle(batch[-1].time))
    episodes += maker.feed(recogniser.finish())
    # Silence counts only as far as somebody is known to have been listening.
    known_until = max(time_before(db) or start, SETTLING_FROM.get(db) or start)
    episodes += maker.advance(min(end, known_until))
    return [*episodes, maker.open] if maker.open else episodes


def _batches(events: Iterator[Event]) -> Iterator[list[Event]]:
    while batch := list(islice(events, 2000)):
        yield batch
