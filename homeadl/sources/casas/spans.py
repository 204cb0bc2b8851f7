"""Logs that mark where an activity begins and ends, instead of labelling each line."""

import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from homeadl.events import Event
from homeadl.events.activities import OTHER

_MARKER = re.compile(r'[ =]"?(begin|end)"?$', re.IGNORECASE)


class Marker(NamedTuple):
    """A span begins at the event ``at``, or ends just before it."""

    at: int
    activity: str
    begins: bool


def split_marker(label: str) -> tuple[str, bool | None]:
    """The activity, and True for a begin, False for an end or None for a plain label.

    >>> split_marker('Cook="begin"'), split_marker("Wash hands end"), split_marker("Eat")
    (('Cook', True), ('Wash hands', False), ('Eat', None))
    """
    match = _MARKER.search(label)
    activity = label[: match.start()].strip() if match else ""
    return (activity, match[1].lower() == "begin") if match and activity else (label, None)


def label_spans(events: list[Event], markers: list[Marker]) -> None:
    """Label each event that has no label: by the latest span begun around it, or else as other."""
    around: list[tuple[int, str]] = []
    spans = sorted(_pair(markers, len(events)), reverse=True)
    for at, event in enumerate(events):
        while spans and spans[-1][0] <= at:
            around.append(spans.pop()[1:])
        while around and around[-1][0] <= at:
            around.pop()
        if event.label is None:
            events[at] = replace(event, label=around[-1][1] if around else OTHER)


def _pair(markers: list[Marker], count: int) -> list[tuple[int, int, str]]:
    """Match each end with its begin. A slip in the marking must not colour the rest of the log.

    A begin that never ends runs to the next marker. If that is an end that never began, one of
    the two is misspelt, and the commoner spelling names the span.
    """
    spans = []
    begun: dict[str, int] = {}
    single = set(range(len(markers)))
    for n, marker in enumerate(markers):
        if marker.begins:
            begun[marker.activity] = n
        elif (first := begun.pop(marker.activity, None)) is not None:
            spans.append((markers[first].at, marker.at, marker.activity))
            single -= {first, n}
    uses = Counter(marker.activity for marker in markers if marker.activity != OTHER)
    for n, (marker, following) in enumerate(zip_longest(markers, markers[1:])):
        if n in single and marker.begins:
            names = [marker.activity]
            if n + 1 in single and not following.begins:
                names.insert(0, following.activity)
            spans.append(
                (marker.at, following.at if following else count, max(names, key=uses.__getitem__))
            )
        elif n in single and not (n - 1 in single and markers[n - 1].begins):
            spans.append((marker.at - 1, marker.at, marker.activity))
    return spans
