"""Settled labels become the episodes of a timeline, and people's corrections are laid over them."""

from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Iterable
from operator import attrgetter

from msgspec.structs import replace

from homeadl.events import Episode, Span
from homeadl.events.activities import AWAY, BATHROOM, MEDICINE, OTHER, group_of
from homeadl.events.times import MINUTE, SECOND
from homeadl.recognition.race import Race, are_siblings
from homeadl.recognition.recogniser import Label
from homeadl.recognition.silence import AWAY_AFTER, QUIET, Silence

_SHORTEST = {MEDICINE: 10 * SECOND, BATHROOM: 20 * SECOND}
_USUAL_SHORTEST = 60 * SECOND
_TELLING_APART = 2 * MINUTE  # siblings from each other, and "other" from anything
_LOSS = 0.3
_STALE_IN_A_ROW = 20


class Episodes:
    """Cuts a stream of settled labels into episodes that follow each other without overlap.

    A label holds until the next one, and ``Silence`` says what a long hold means. The episodes
    from the start of ``open`` onwards depend on no earlier label, so a restart can resume there.
    """

    def __init__(self) -> None:
        self._silence = Silence()
        self._cutter = _Cutter()
        self._heard = 0  # when the last label began to hold
        self._given = 0  # how far the cutter has been given time
        self._now = 0
        self._stale = 0

    @property
    def open(self) -> Episode | None:
        """The episode under way. Its end may yet move either way."""
        episode = self._cutter.open
        return episode and replace(episode, end=max(episode.end, self._now))

    def feed(self, labels: Iterable[Label]) -> list[Episode]:
        """Take the next labels, and return the episodes that are now over."""
        for label in labels:
            time = label.event.time
            if self._silence.last and time < self._given:
                self._stale += time < self._given - QUIET
                if self._stale < _STALE_IN_A_ROW:
                    continue
                self._stop()  # it was the clock that was wrong, not these labels
            self._stale = 0
            self._pass(time)
            if self._silence.is_broken_by(label):
                self._hold(time)
                self._silence.break_with(label)
                self._heard = self._given = self._now = time
        return self._cutter.take_closed()

    def advance(self, settled_until: int) -> list[Episode]:
        """Say that no label older than this is to come, and return the episodes now over."""
        self._pass(settled_until)
        return self._cutter.take_closed()

    def _pass(self, now: int) -> None:
        if not self._silence.last:
            return
        self._now = max(self._now, now)
        if now - self._heard >= QUIET:
            self._hold(self._heard + QUIET)
            if now - self._heard > self._silence.longest:
                self._stop()

    def _hold(self, until: int) -> None:
        """Let the last label, or what the silence after it means, hold until then."""
        if (last := self._silence.last) and until > self._given:
            activity = self._silence.means(until - self._heard)
            room = "" if activity == AWAY else last.event.sensor.room
            self._cutter.take(Episode(activity, self._given, until, room, last.confidence))
            self._given = until

    def _stop(self) -> None:
        self._cutter.close()
        self._silence = Silence()


def episodes_of(labels: Iterable[Label]) -> list[Episode]:
    """All the episodes of a finished log."""
    episodes = Episodes()
    closed = episodes.feed(labels)
    return [*closed, episodes.open] if episodes.open else closed


class _Cutter:
    """Joins pieces of time, each with one label, into episodes."""

    def __init__(self) -> None:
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
        if not self._first:
            return None
        room = max(self._rooms, key=self._rooms.__getitem__)
        confidence = round(self._sureness / self._rooms.total(), 3)
        return replace(self._first, end=self._end, room=room, confidence=confidence)

    def take(self, piece: Episode) -> None:
        first = self._first = self._first or piece
        self._end = piece.end
        self._contested.append(piece)
        length = piece.end - piece.start
        if piece.start - first.start >= _shortest(first.activity) or length >= AWAY_AFTER:
            lead = self._race.run(piece.activity, piece.start, length)
            if piece.activity == first.activity:
                del self._race.leads[piece.activity]
            elif lead.score >= _needed(piece.activity, after=first.activity):
                self._cut(lead.start)
                return
        self._keep(min((lead.start for lead in self._race.leads.values()), default=piece.end))

    def close(self) -> None:
        self._cut(self._end)

    def take_closed(self) -> list[Episode]:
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
        following = self._contested
        self._begin()
        for piece in following:
            self.take(piece)


def _shortest(activity: str) -> int:
    return _SHORTEST.get(group_of(activity), _USUAL_SHORTEST)


def _needed(activity: str, after: str) -> int:
    """The lead with which one activity ends another. Any sign of life ends an absence."""
    if after == AWAY:
        return 0
    vague = activity == OTHER or are_siblings(activity, after)
    return _TELLING_APART if vague else _shortest(activity)


def overlay(episodes: Iterable[Episode], spans: Iterable[Span]) -> list[Episode]:
    """Cut people's spans into the model's episodes. Of two spans, the later in the list wins.

    >>> laid = overlay([Episode("Read", 0, 9, "Study")], [Span("Nap", 3, 5)])
    >>> [(episode.activity, episode.start, episode.end, episode.corrected) for episode in laid]
    [('Read', 0, 3, False), ('Nap', 3, 5, True), ('Read', 5, 9, False)]
    """
    laid = sorted(episodes, key=attrgetter("start"))
    for span in spans:
        if span.start >= span.end:
            continue
        first = bisect_right(laid, span.start, key=attrgetter("end"))
        stop = bisect_left(laid, span.end, key=attrgetter("start"))
        under = laid[first:stop]
        most = max(
            under, key=lambda e: min(e.end, span.end) - max(e.start, span.start), default=None
        )
        room = most.room if most and span.activity != AWAY else ""
        laid[first:stop] = [
            *(replace(e, end=span.start) for e in under[:1] if e.start < span.start),
            Episode(span.activity, span.start, span.end, room, corrected=True),
            *(replace(e, start=span.end) for e in under[-1:] if e.end > span.end),
        ]
    return laid
