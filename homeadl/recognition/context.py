"""Features that reach past the window: how busy each place was, visits, silences and habits."""

import numpy as np

from homeadl.recognition import stream as field
from homeadl.recognition.arrays import Ints
from homeadl.recognition.view import NOTHING, View

_VISITS = np.arange(6)
_SILENCES = (60_000, 300_000, 1_500_000)


class Tally:
    """Running totals for channels (a sensor, a kind of room), at the indices that are asked for.

    ``channels`` has a row for each way of sorting events, and ``width`` for "none". Totals are
    kept only where a span starts or ends, which makes one event as cheap as a thousand are each.
    """

    def __init__(self, view: View, channels: Ints, width: int, starts: Ints) -> None:
        marks = np.zeros(len(view.clock) + 1, dtype=np.int64)
        marks[starts] = marks[view.rows + 1] = 1
        pieces = marks.cumsum()
        self._shape = (pieces[-1] + 1, width + 1)
        self._cells = (channels + pieces[:-1] * (width + 1)).ravel()
        self._ways = len(channels)
        self._starts, self._ends = pieces[starts] - 1, pieces[view.rows]
        self._view = view

    def sums(self, weights: Ints | None = None) -> Ints:
        """The events' weights added up from each start to its row: rows x starts x channels."""
        spread = None if weights is None else np.concatenate([weights] * self._ways)
        cells = np.bincount(self._cells, spread, self._shape[0] * self._shape[1])
        totals = cells.reshape(self._shape)[:, :-1].cumsum(axis=0, dtype=np.int64)
        return totals[self._ends] - totals[self._starts]

    def latest(self) -> Ints:
        """The index of each channel's latest event in sight: rows x channels."""
        cells = np.zeros(self._shape, dtype=np.int64)
        indices = np.arange(len(self._view.clock))
        np.maximum.at(cells.ravel(), self._cells, np.concatenate([indices] * self._ways))
        return self._view.seen(np.maximum.accumulate(cells[:, :-1])[self._ends[:, 0]])


def fading_counts(view: View, tally: Tally, spans: Ints) -> tuple[Ints, Ints]:
    """Counts in which an event fades to nothing over each of ``spans``; then the plain counts.

    The tally's first starts must be those of the spans.
    """
    counts, n = tally.sums(), len(spans)
    left = tally.sums(view.clock)[:, :n] - counts[:, :n] * (view.now - spans)[:, :, None]
    return left, counts


def visits(view: View, latest: Ints) -> list[Ints]:
    """The last stays in a room, and how long the stay was at each of the ``latest`` events."""
    present = view.events[field.PRESENT].nonzero()[0]
    rooms = view.events[field.ROOM][present]
    moves = np.ones(len(present) + 1, dtype=np.bool_)
    moves[1:-1] = rooms[1:] != rooms[:-1]
    firsts = np.concatenate(([NOTHING], present[moves[:-1]]))
    lasts = np.concatenate(([NOTHING], present[moves[1:]]))
    stays = np.maximum(firsts.searchsorted(view.rows, side="right") - 1 - _VISITS, 0)
    last = lasts[stays]
    so_far = np.concatenate(([NOTHING], present))[present.searchsorted(view.rows, side="right")]
    last[:, :1] = so_far
    last = view.seen(last)
    first = view.seen(firsts[stays])
    ages = view.age(first)
    arrivals = view.seen(firsts[firsts.searchsorted(latest, side="right") - 1])
    return [
        view.events[field.ROOM_KIND][last],
        ages,
        ages[:, 1:] - ages[:, :-1],
        last - np.maximum(first, view.oldest * (last > NOTHING)),
        view.age(arrivals) - view.age(latest),
    ]


def silences(view: View) -> list[Ints]:
    """For the last silence of 1, 5 and 25 minutes: when it ended, its length, and where it was."""
    gaps = view.clock[1:] - view.clock[:-1]
    found = []
    for least in _SILENCES:
        starts = np.concatenate(([NOTHING], (gaps >= least).nonzero()[0]))
        found.append(starts[starts.searchsorted(view.rows) - 1])
    before = view.seen(np.concatenate(found, axis=1))
    ended = view.age(view.seen((before + 1) * (before > NOTHING)))
    return [ended, view.age(before) - ended, view.events[field.ROOM_KIND][before]]


def habits(view: View, starts: Ints) -> list[Ints]:
    """The part that the event's own sensor has played since each of ``starts``.

    A sensor after which the home stays quiet for hours is over a bed or an armchair, whatever
    its name, and one that fires in passing is in a doorway.
    """
    size = len(view.clock)
    keys = view.events[field.SENSOR] * size + np.arange(size)
    own = keys[view.rows]
    keys.sort()
    order = keys % size
    ends, firsts = keys.searchsorted(own), keys.searchsorted(own - view.rows + starts)
    gaps = np.zeros(size, dtype=np.int64)
    gaps[:-1] = view.clock[1:] - view.clock[:-1]
    quiet = np.concatenate(([0], gaps[order].cumsum()))
    count, held = ends - firsts, quiet[ends] - quiet[firsts]
    previous = view.seen(order[ends - 1] * (keys[ends - 1] >= own - view.rows))
    return [
        1000 * (count + 1) // (view.rows - starts + 1),
        held,
        held[:, -2:] // (count[:, -2:] + 1),
        view.age(previous),
    ]
