"""Stores and publishes the present's episodes as they settle."""

from collections.abc import Sequence

from homeadl.daemon.turn import Turn
from homeadl.events import Episode
from homeadl.events.times import EVER, MINUTE, iso
from homeadl.home.present import SETTLING_FROM
from homeadl.recognition.episodes import Episodes
from homeadl.recognition.recogniser import SETTLE, Label
from homeadl.store.episodes import clip, mark_stale, replace_episodes
from homeadl.store.events import count_events, time_after

MOST_TO_REDO = 5000
"""A start-up labels at most so many events itself, and leaves the rest to the worker."""


class Settling:
    """Owns the timeline from ``start``, where the episode that is still open began."""

    def __init__(self, turn: Turn, start: int | None = None) -> None:
        self._episodes = Episodes()
        self._closed: list[Episode] = []
        self._saved: Episode | None = None
        stored = SETTLING_FROM.get(turn.db)
        if start is None and stored is not None and stored <= turn.now:
            if count_events(turn.db, stored, turn.now) <= MOST_TO_REDO:
                start = stored
            else:
                mark_stale(turn.db, (stored, turn.now))
        self.start = max(turn.now - SETTLE, 0) if start is None else start
        if self.start not in (stored, 0):
            SETTLING_FROM.set(turn.db, self.start)
        # Resuming at an episode's first event gives the episodes that would have come anyway.
        self._first = self.start if time_after(turn.db, self.start) == self.start else EVER

    def feed(self, settled: Sequence[Label]) -> None:
        self._closed += self._episodes.feed(x for x in settled if x.event.time >= self._first)

    def advance(self, turn: Turn, settled_until: int) -> None:
        closed = clip(self._closed + self._episodes.advance(settled_until), self.start, turn.now)
        self._closed = []
        still_open = clip(filter(None, [self._episodes.open]), self.start, turn.now)
        if closed or (still_open and self._has_grown(still_open[0])):
            episodes = closed + still_open
            replace_episodes(turn.db, episodes[0].start, episodes[-1].end, episodes)
            self._saved = episodes[-1]
        if closed:
            self.start = closed[-1].end
            SETTLING_FROM.set(turn.db, self.start)
        turn.episodes = closed
        for episode in closed:
            payload = {
                "activity": episode.activity,
                "start": iso(episode.start, turn.zone),
                "end": iso(episode.end, turn.zone),
                "room": episode.room,
            }
            turn.publish(turn.topic("episode"), payload)

    def _has_grown(self, episode: Episode) -> bool:
        return self._saved is None or episode.end - self._saved.end >= 5 * MINUTE
