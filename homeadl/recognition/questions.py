"""Which episodes are most worth asking a person about."""

from collections.abc import Sequence

from homeadl.events import Episode, Span


def pick(episodes: Sequence[Episode], answered: Sequence[Span], count: int = 5) -> list[Episode]:
    """Up to ``count`` of a day's episodes, in time order."""
    unasked = [
        episode
        for episode in episodes
        if not any(span.start < episode.end and episode.start < span.end for span in answered)
    ]
    unasked.sort(key=lambda e: (1 - e.confidence) * (e.end - e.start) ** 0.5, reverse=True)
    return sorted(unasked[:count], key=lambda episode: episode.start)
