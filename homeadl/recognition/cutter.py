"""Where one episode ends and the next begins."""

from collections import Counter, deque

from msgspec.structs import replace

from homeadl.events import Episode
from homeadl.events.activities import AWAY, BATHROOM, DOOR, MEDICINE, OTHER, group_of
from homeadl.events.times import MINUTE, SECOND
from homeadl.recognition.race import Race, are_siblings

_USUAL = MINUTE
_BRIEF = 20 * SECOND  # a visit to the bathroom, or a dose
_TELLING_APART = 3 * MINUTE  # activities that look alike, and "other" from anything
_LOSS = 0.3


class Cutter:
    """Joins pieces of time, each with one label, into episodes."""

    def __init__(self) -> None:
        self.closed_until = 0
        self._closed: list[Episode] = []
        self._begin()

    def _begin(self) -> None:
        self._first: Episode | None = None
        self._race = Race(_LOSS)
        self._contested: deque[Episode] = deque()  # pieces that a rival may yet take
        self._rooms: Counter[str] = Counter()
        self._sureness = 0.0
        self._end = 0

    @property
    def open(self) -> Episode | None:
        """The episode under way, with the room and confidence of its own pieces."""
        if not self._first:
            return None
        room = max(self._rooms, key=self._rooms.__getitem__)
        confidence = round(self._sureness / self._rooms.total(), 3)
        return replace(self._first, end=self._end, room=room, confidence=confidence)

    def take(self, piece: Episode) -> None:
        """Add the next piece. An episode that has only just begun cannot yet be ended."""
        first = self._first = self._first or piece
        self._end = piece.end
        self._contested.append(piece)
        length = piece.end - piece.start
        begun = piece.start - first.start >= _shortest(first.activity)
        if begun or length >= _TELLING_APART or _is_dose(piece, first):
            lead = self._race.run(piece.activity, piece.start, length)
            if piece.activity == first.activity:
                del self._race.leads[piece.activity]
            elif lead.score >= _needed(piece, first):
                self._cut(lead.start)
                return
        self._keep(min((lead.start for lead in self._race.leads.values()), default=piece.end))

    def rename(self, activity: str, room: str) -> None:
        """The episode under way was something else all along."""
        if episode := self.open:
            self._begin()
            self.take(replace(episode, activity=activity, room=room))

    def close(self) -> None:
        """End the episode under way, with nothing to follow it."""
        self._cut(self._end)

    def take_closed(self) -> list[Episode]:
        """The episodes that have ended since the last call."""
        closed, self._closed = self._closed, []
        return closed

    def _keep(self, until: int) -> None:
        while self._first and self._contested and self._contested[0].start < until:
            piece = self._contested.popleft()
            if piece.activity == self._first.activity:
                self._rooms[piece.room] += piece.end - piece.start
                self._sureness += piece.confidence * (piece.end - piece.start)

    def _cut(self, at: int) -> None:
        """End the episode, and go through what follows afresh, as a restart would."""
        self._keep(at)
        if episode := self.open:
            self._closed.append(replace(episode, end=at))
            self.closed_until = at
        following = self._contested
        self._begin()
        for piece in following:
            self.take(piece)


def _shortest(activity: str) -> int:
    return _BRIEF if group_of(activity) in (BATHROOM, MEDICINE) else _USUAL


def _is_dose(piece: Episode, first: Episode) -> bool:
    """A model marks few of a dose's events, so a single one begins an episode."""
    return group_of(piece.activity) == MEDICINE != group_of(first.activity)


def _needed(piece: Episode, first: Episode) -> int:
    """The lead with which a piece's activity ends the episode that began with ``first``."""
    if first.activity == AWAY or _is_dose(piece, first):
        return 0
    if piece.activity == OTHER or are_siblings(piece.activity, first.activity):
        return _TELLING_APART
    stayed = piece.room == first.room and group_of(first.activity) not in (MEDICINE, DOOR)
    return _TELLING_APART if stayed else _shortest(piece.activity)
