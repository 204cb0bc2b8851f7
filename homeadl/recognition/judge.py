"""Keep as much of a stream as a model can see, and ask the model about any event in it."""

import numpy as np

from homeadl.events.activities import GROUPS, OTHER
from homeadl.events.times import MINUTE
from homeadl.recognition import features
from homeadl.recognition import stream as field
from homeadl.recognition.arrays import Floats, Ints
from homeadl.recognition.ballot import Method
from homeadl.recognition.forest import WHOLE_VOTE
from homeadl.recognition.model import KNOTS, Model, starter_model

_COMPANY = MINUTE // field.TICK
_WORTH_ASKING = 0.1  # of the vote, before the starter is run at all
_UNTOLD = field.ROOM_KINDS.index("other")


class _Memory:
    """The end of a stream. Events keep their serial numbers while older ones are forgotten."""

    def __init__(self) -> None:
        self.stream: Ints = np.empty((field.FIELDS, 0), dtype=np.int64)
        self.forgotten = 0

    def add(self, new: Ints, needed: int) -> None:
        """Append events, and forget those which event number ``needed`` cannot see."""
        drop, clock = 0, self.stream[field.CLOCK]
        if (row := needed - self.forgotten) > 0:
            in_time = int(clock.searchsorted(clock[row] - features.BEHIND))
            drop = max(in_time, row - features.MOST_BEHIND)
        self.stream = np.concatenate((self.stream[:, drop:], new), axis=1)
        self.forgotten += drop


class Judge:
    """Events are named by *marks*: rows of a clock, and two serial numbers.

    The first is that of the last event of any sensor, the second that of the last from a sensor
    that the model knows. A home's own forest sees only the latter, so a new sensor cannot upset it.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._all, self._known = _Memory(), _Memory()
        self._last: Ints = np.array([0, -1, -1])

    def hear(self, new: Ints, clocks: Ints, told: Ints, needed: Ints | None) -> Ints:
        """Take a stream, and return the marks of its events and of the ambient ones among them.

        ``told`` counts the stream's events up to each clock. ``needed`` is the oldest mark that
        may still be asked about.
        """
        oldest = self._last if needed is None else needed
        known = new[field.SLOT] != field.STRANGER
        self._all.add(new, oldest[1])
        if self._model.method is Method.OWN:
            self._known.add(new[:, known], oldest[2])
        known_so_far = np.concatenate(([0], known.cumsum()))[told]
        marks: Ints = np.array((clocks, told + self._last[1], known_so_far + self._last[2])).T
        if len(marks):
            self._last = marks[-1].copy()
        return marks

    def decide(self, marks: Ints, hindsight: bool) -> tuple[Ints, Floats]:
        """The number of the activity at each of ``marks``, which ascend, and its confidence."""
        model = self._model
        best = np.full(len(marks), model.activities.index(OTHER))
        confidence = np.zeros(len(marks))
        rows = marks[:, 1] - self._all.forgotten
        heard = rows >= 0
        heard[heard] = (
            marks[heard, 0] - self._all.stream[field.CLOCK][rows[heard]] <= features.BEHIND
        )
        if heard.any():
            voter = model.voter(hindsight)
            shares = self._shares(rows[heard], marks[heard, 2], hindsight)
            best[heard], won = model.ballot.winners(shares, voter.weights)
            confidence[heard] = np.interp(won, KNOTS, voter.calibration).round(3)
        return best, confidence

    def _shares(self, rows: Ints, known: Ints, hindsight: bool) -> Ints:
        model, stream = self._model, self._all.stream
        if model.method is Method.STARTER:
            return model.advise(stream, rows, hindsight)
        forest, weights, _ = model.voter(hindsight)
        advice = None
        if model.method is Method.ADAPTED:
            advice = self._advice(rows, hindsight)
            votes = forest.vote(
                features.nearby(stream, rows, len(model.sensors), hindsight, advice)
            )
        else:
            votes = self._own_votes(rows, known - self._known.forgotten, hindsight)
            unsure = votes[:, -1] >= _WORTH_ASKING * WHOLE_VOTE * forest.trees
            if unsure.any():
                advice = np.zeros((len(rows), len(GROUPS)), dtype=np.int64)
                advice[unsure] = self._advice(rows[unsure], hindsight)
        return model.ballot.shares(votes, forest.trees, weights, advice)

    def _own_votes(self, rows: Ints, known: Ints, hindsight: bool) -> Ints:
        """A new sensor goes with a known one that just fired near it, or else to the starter."""
        forest, stream = self._model.voter(hindsight).forest, self._known.stream
        near = known >= 0
        event, other = self._all.stream[:, rows[near]], stream[:, known[near]]
        room = event[field.ROOM_KIND]
        near[near] = (event[field.CLOCK] - other[field.CLOCK] <= _COMPANY) & (
            (room == other[field.ROOM_KIND]) | (room == _UNTOLD)
        )
        votes = np.zeros((len(rows), forest.votes.shape[1]), dtype=np.int64)
        votes[:, -1] = WHOLE_VOTE * forest.trees
        if near.any():
            table = features.describe(stream, known[near], len(self._model.sensors), hindsight)
            votes[near] = forest.vote(table)
        return votes

    def _advice(self, rows: Ints, hindsight: bool) -> Ints:
        return (self._model.adviser or starter_model()).advise(self._all.stream, rows, hindsight)
