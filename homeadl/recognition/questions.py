"""Which episodes are most worth asking a person about."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from homeadl.events import Episode, Span
from homeadl.events.activities import AWAY
from homeadl.events.times import MINUTE

_WORTH_AN_EVENT = 6 * MINUTE


def pick(
    episodes: Sequence[Episode], answered: Sequence[Span], times: Sequence[int], count: int = 5
) -> list[Episode]:
    """Up to ``count`` of a day's episodes, in time order. ``times`` are its events', ascending.

    An answer teaches most where the model is likely to be wrong about much, and less where a like
    episode has been asked about. Nobody is asked about an absence, which holds nothing to learn.

    >>> day = [Episode("Eat", 0, MINUTE, confidence=0.4), Episode("Sleep", MINUTE, 2 * MINUTE)]
    >>> [episode.activity for episode in pick(day, [], [0, MINUTE], count=1)]
    ['Eat']
    """
    asked = Counter(span.activity for span in answered)
    left = [
        episode
        for episode in episodes
        if not episode.corrected
        and episode.activity != AWAY
        and not any(span.start < episode.end and episode.start < span.end for span in answered)
    ]

    def worth(episode: Episode) -> float:
        events = bisect_left(times, episode.end) - bisect_left(times, episode.start)
        size = events + (episode.end - episode.start) / _WORTH_AN_EVENT if events else 0
        return float((1 - episode.confidence) ** 2 * size / (1 + asked[episode.activity]) ** 0.5)

    picked: list[Episode] = []
    while left and len(picked) < count:
        picked.append(max(left, key=worth))
        left.remove(picked[-1])
        asked[picked[-1].activity] += 1
    return sorted(picked, key=lambda episode: episode.start)
