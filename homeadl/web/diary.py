"""A day's episodes as a list that a thumb can get through, though there may be hundreds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from homeadl.events import Episode
from homeadl.events.activities import DOOR, MEDICINE, OTHER, UNKNOWN, group_of
from homeadl.events.times import MINUTE
from homeadl.web.axis import Axis
from homeadl.web.lanes import LANES, lane_of
from homeadl.web.unheard import SHORTEST_BLANK

BRIEF = 2 * MINUTE
BRIEF_IF_UNNAMED = 10 * MINUTE

_PARTS = (("Night", 0, 6), ("Morning", 6, 12), ("Afternoon", 12, 18), ("Evening", 18, 24))


@dataclass(frozen=True)
class Part:
    """A quarter of a day. Each entry is one episode, or several brief ones folded together."""

    title: str
    hours: str
    entries: list[list[Episode]]
    lanes: list[str]


def diary(axis: Axis, episodes: Sequence[Episode], now: int) -> list[Part]:
    """The parts of a day in which something began. Last night's last episode opens the first."""
    whole = list(_with_blanks(episodes, axis.start, min(axis.end, now)))
    parts = []
    for title, first, last in _PARTS:
        start, end = axis.strikes[first], axis.strikes[last]
        if own := [e for e in whole if start <= max(e.start, axis.start) < end]:
            seen = {lane_of(episode.activity) for episode in own}
            lanes = [lane for lane in LANES if lane in seen - {"other"}]
            hours = f"{first:02}:00 to {last:02}:00"
            parts.append(Part(title, hours, list(_folded(own, now)), lanes))
    return parts


def _with_blanks(episodes: Sequence[Episode], start: int, end: int) -> Iterator[Episode]:
    """A time without an episode gets a line too, as a person may know what happened."""
    for episode in episodes:
        if episode.start - start >= SHORTEST_BLANK:
            yield Episode(UNKNOWN, start, episode.start)
        yield episode
        start = episode.end
    if end - start >= SHORTEST_BLANK:
        yield Episode(UNKNOWN, start, end)


def _folded(episodes: Sequence[Episode], now: int) -> Iterator[list[Episode]]:
    for brief, run in groupby(episodes, lambda episode: episode.end < now and _is_brief(episode)):
        if brief:
            yield list(run)
        else:
            yield from ([episode] for episode in run)


def _is_brief(episode: Episode) -> bool:
    if episode.corrected or group_of(episode.activity) in (MEDICINE, DOOR):
        return False
    return episode.end - episode.start < (BRIEF_IF_UNNAMED if episode.activity == OTHER else BRIEF)
