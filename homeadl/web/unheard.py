"""The times of which nothing can be said."""

from collections.abc import Iterable, Sequence

from msgspec import structs

from homeadl.events import Episode, Gap, GapCause
from homeadl.events.times import EVER, MINUTE, NEVER
from homeadl.store.episodes import clip
from homeadl.store.events import time_after
from homeadl.store.gaps import read_gaps
from homeadl.web.visit import visit

SHORTEST_BLANK = 10 * MINUTE
"""A shorter time without an episode, such as a restart, is not worth a line of its own."""

_CAUSES = {
    GapCause.DAEMON: "homeadl was not running",
    GapCause.BROKER: "the MQTT broker was out of reach",
    GapCause.SOURCE: "{} was not heard",
    GapCause.SENSOR: "the sensor {} was not heard",
}


def read_unheard(start: int, end: int) -> list[Gap]:
    """The gaps of a minute or more that touch a time. One that has not ended runs up to now."""
    now = visit().now
    gaps = [structs.replace(gap, end=gap.end or now) for gap in read_gaps(visit().db, start, end)]
    return [gap for gap in gaps if (gap.end or now) - max(gap.start, start) >= MINUTE]


def deaf_spans(gaps: Iterable[Gap]) -> list[tuple[int, int]]:
    """When more than one sensor went unheard, in order and without overlap."""
    spans: list[tuple[int, int]] = []
    for gap in gaps:
        if gap.cause != GapCause.SENSOR and gap.end is not None:
            if spans and gap.start <= spans[-1][1]:
                spans[-1] = spans[-1][0], max(gap.end, spans[-1][1])
            else:
                spans.append((gap.start, gap.end))
    return spans


def without_outages(episodes: Sequence[Episode], deaf: Iterable[tuple[int, int]]) -> list[Episode]:
    """A label holds until the next event, but an outage is no proof of a long nap.

    An outage whose events arrived later is left alone, and so is whatever a person said of one.
    """
    kept = list(episodes)
    for start, end in deaf:
        if end - start >= SHORTEST_BLANK and (time_after(visit().db, start + 1) or end) >= end:
            kept = [
                part
                for e in kept
                for part in ([e] if e.corrected else clip([e], EVER, start) + clip([e], end, NEVER))
            ]
    return kept


def cause_of(gap: Gap) -> str:
    """Why a gap happened, in words."""
    return _CAUSES[gap.cause].format(gap.subject)
