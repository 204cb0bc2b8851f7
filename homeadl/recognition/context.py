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
        totals: Ints = cells.reshape(self._shape)[:, :-1].cumsum(axis=0, dtype=np.int64)
        sums: Ints = totals.take(self._ends, axis=0) - totals.take(self._starts, axis=0)
        return sums

    def latest(self) -> Ints:
        """The index of each channel's latest event in sight: rows x channels."""
        cells = np.zeros(self._shape, dtype=np.int64)
        indices = np.arange(len(self._view.clock))
        np.maximum.at(cells.ravel(), self._cells, np.concatenate([indices] * self._ways))
        return self._view.seen(np.maximum.accumulate(cells[:, :-1])[self._ends[:, 0]])


class Visits:
    """The last stays in a room, newest first, each from its ``first`` to its ``last`` event."""

    def __init__(self, view: View) -> None:
        present = view.events[field.PRESENT].nonzero()[0]
        rooms = view.events[field.ROOM][present]
        moves = np.ones(len(present) + 1, dtype=np.bool_)
        moves[1:-1] = rooms[1:] != rooms[:-1]
        self._arrivals = np.concatenate(([NOTHING], present[moves[:-1]]))
        stays = np.maximum(self._arrivals.searchsorted(view.rows, side="right") - 1 - _VISITS, 0)
        last = np.concatenate(([NOTHING], present[moves[1:]]))[stays]
        so_far = present.searchsorted(view.rows, side="right")
        last[:, :1] = np.concatenate(([NOTHING], present))[so_far]
        self._earliest = np.append(present, NOTHING)[present.searchsorted(view.oldest)]
        self.last = view.seen(last)
        self.first = self._in_sight(self._arrivals[stays], self.last)
        self._view = view

    def features(self, latest: Ints) -> list[Ints]:
        """Each stay's room, age, length and events; then how long those at ``latest`` were."""
        view = self._view
        ages = view.age(self.first)
        arrivals = self._arrivals[self._arrivals.searchsorted(latest, side="right") - 1]
        return [
            view.events[field.ROOM_KIND][self.last],
            ages,
            ages[:, 1:] - ages[:, :-1],
            self.last - self.first,
            view.age(self._in_sight(arrivals, latest)) - view.age(latest),
        ]

    def _in_sight(self, arrivals: Ints, within: Ints) -> Ints:
        """A stay that began out of sight is taken to begin with the first event in sight."""
        return np.where(within > NOTHING, np.maximum(arrivals, self._earliest), NOTHING)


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
