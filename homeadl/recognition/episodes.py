"""Settled labels become the episodes of a timeline, and people's corrections are laid over them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter

from msgspec.structs import replace

from homeadl.events import Episode, Span
from homeadl.events.activities import AWAY
from homeadl.recognition.cutter import Cutter
from homeadl.recognition.recogniser import Label
from homeadl.recognition.silence import QUIET, Silence, is_telling, is_way_in

_STALE_IN_A_ROW = 20


class Episodes:
    """Cuts a stream of settled labels into episodes that follow each other without overlap.

    A label holds until the next one, and ``Silence`` says what a long hold means. The episodes
    from the start of ``open`` onwards depend on no earlier label, so a restart can resume there.
    """

    def __init__(self) -> None:
        self._silence: Silence | None = None
        self._cutter = Cutter()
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
            if self._is_too_late(label.event.time):
                continue
            self._pass(label.event.time)
            if self._silence.is_broken_by(label) if self._silence else is_telling(label.event):
                self._break_silence(label)
        return self._cutter.take_closed()

    def advance(self, settled_until: int) -> list[Episode]:
        """Say that no label older than this is to come, and return the episodes now over."""
        self._pass(settled_until)
        return self._cutter.take_closed()

    def _is_too_late(self, time: int) -> bool:
        """Time that is given out stays so, unless many labels show that the clock was wrong."""
        self._stale = self._stale + 1 if self._silence and time < self._given - QUIET else 0
        if self._stale == _STALE_IN_A_ROW:
            self._stop()
        if self._silence:
            return time < self._given
        return 0 < self._cutter.closed_until - time <= QUIET

    def _break_silence(self, label: Label) -> None:
        event, silence = label.event, Silence(label)
        if self._hold(event.time) == AWAY and not is_way_in(event):
            # They never came back in, so it was a visitor who left.
            self._cutter.rename(silence.means(QUIET), event.sensor.room)
        self._silence = silence
        self._given = self._now = event.time

    def _pass(self, now: int) -> None:
        if not self._silence:
            return
        self._now = max(self._now, now)
        heard = self._silence.last.event.time
        if now - heard >= QUIET:
            self._hold(heard + QUIET)
            if now - heard > self._silence.longest:
                self._stop()

    def _hold(self, until: int) -> str | None:
        """Let the last label, or what the silence after it means, hold until then."""
        if not self._silence or until <= self._given:
            return None
        last = self._silence.last
        activity = self._silence.means(until - last.event.time)
        room = "" if activity == AWAY else last.event.sensor.room
        self._cutter.take(Episode(activity, self._given, until, room, last.confidence))
        self._given = until
        return activity

    def _stop(self) -> None:
        self._cutter.close()
        self._silence = None


def episodes_of(labels: Iterable[Label]) -> list[Episode]:
    """All the episodes of a finished log."""
    episodes = Episodes()
    closed = episodes.feed(labels)
    return [*closed, episodes.open] if episodes.open else closed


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
