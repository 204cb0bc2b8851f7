"""Try settings on labels that were held out, without growing another tree."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from sklearn.isotonic import IsotonicRegression

from homeadl.recognition.arrays import Bools, Floats, Ints
from homeadl.recognition.model import KNOTS
from homeadl.training.examples import sample
from homeadl.training.growth import Cut, Grown
from homeadl.training.pupil import Pupil
from homeadl.training.record import UNLABELLED
from homeadl.training.swarm import Swarm

SWARM = Swarm(particles=12, iterations=10)

_SHALLOWEST, _LARGEST_SPLIT, _MOST_SMOOTHING = 6, 32, 3
_TRIAL_ROWS = 9000
_ROWS_AT_ONCE = 256


class Setting(NamedTuple):
    """All that can be read off a grown forest: a cut, and how far to favour rare activities."""

    cut: Cut
    prior: float

    @classmethod
    def at(cls, point: Floats, largest: Cut, priors: tuple[float, float]) -> Self:
        """The setting at a point of the unit cube, which is what the swarm flies through."""
        trees, depth, split, smoothing, prior = point.tolist()
        cut = Cut(
            trees=round(largest.trees * (1 + trees) / 2),
            depth=round(_SHALLOWEST + depth * (largest.depth - _SHALLOWEST)),
            split=round(2 * (_LARGEST_SPLIT / 2) ** split),
            smoothing=round(smoothing * _MOST_SMOOTHING),
        )
        return cls(cut, round(float(np.interp(prior, (0, 1), priors)), 3))


USUAL = np.array([1, 1, 0, 0, 0.5])
"""The point of the untuned forest: every tree in full, and a little help for rare activities."""


class HeldOut(NamedTuple):
    """Rows of the examples, what forests that had not seen them said, and with what share."""

    rows: Ints
    said: Ints
    won: Floats


class Trials:
    """One grown forest a fold. Each row's path through each tree is walked once, and kept."""

    def __init__(self, pupil: Pupil, forests: Sequence[Grown], seed: int) -> None:
        self._pupil, self._forests = pupil, forests
        examples = pupil.examples
        self._held = (examples.fold >= 0) & (examples.label != UNLABELLED)
        rng = np.random.default_rng(seed)
        self._rows, self._stands_for = sample(self._held * examples.weight**0.5, _TRIAL_ROWS, rng)
        order = examples.fold[self._rows].argsort(kind="stable")
        self._rows, self._stands_for = self._rows[order], self._stands_for[order]
        self._ends = [
            [grown.forest.leaves(pupil.table[some]) for some in self._pieces(self._rows, fold)]
            for fold, grown in enumerate(forests)
        ]

    def fitness(self, setting: Setting) -> float:
        """Held-out accuracy, with half as much weight on macro F1 lest rare activities vanish."""
        cut, parts = setting.cut, []
        for grown, pieces in zip(self._forests, self._ends, strict=True):
            stops, votes = grown.stops(cut), grown.votes(cut.smoothing)
            for ends in pieces:
                nodes = stops.take(ends[: cut.trees])
                parts.append(votes.take(nodes, axis=0).sum(axis=0, dtype=np.uint16))
        total = np.concatenate(parts, dtype=np.int64)
        said, _ = self._pupil.choose(total, self._rows, cut.trees, setting.prior)
        truth, size = self._pupil.examples.label[self._rows], len(self._pupil.examples.activities)
        hits = np.bincount(truth, self._stands_for * (said == truth), size)
        true, given = (np.bincount(one, self._stands_for, size) for one in (truth, said))
        f1 = 2 * hits[true > 0] / (true + given)[true > 0]
        return float(2 * hits.sum() / true.sum() + f1.mean()) / 3

    def held_out(self, setting: Setting) -> HeldOut:
        """What the cut forests say of every labelled row in their folds."""
        pupil, rows = self._pupil, np.flatnonzero(self._held)
        rows = rows[pupil.examples.fold[rows].argsort(kind="stable")]
        votes = []
        for fold, grown in enumerate(self._forests):
            forest = grown.cut(setting.cut)
            votes += [forest.vote(pupil.table[some]) for some in self._pieces(rows, fold)]
        choice = pupil.choose(np.concatenate(votes), rows, setting.cut.trees, setting.prior)
        return HeldOut(rows, *choice)

    def _pieces(self, rows: Ints, fold: int) -> list[Ints]:
        rows = rows[self._pupil.examples.fold[rows] == fold]
        return [rows[at : at + _ROWS_AT_ONCE] for at in range(0, len(rows), _ROWS_AT_ONCE)]


def calibrate(won: Floats, right: Bools) -> Floats:
    """The chance of being right at each of the KNOTS, rising with the part of the vote ``won``."""
    knot = np.rint(won * (len(KNOTS) - 1)).astype(np.int64)
    # A few made-up rows at face value steady the knots that hardly any real row falls on.
    counts = np.bincount(knot, minlength=len(KNOTS)) + 20
    rates = (np.bincount(knot, right, len(KNOTS)) + 20 * KNOTS.clip(0, 0.99)) / counts
    curve: Floats = IsotonicRegression().fit_transform(KNOTS, rates, sample_weight=counts)
    return curve
