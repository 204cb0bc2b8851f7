"""Take one forest from its examples to a tuned voter, on every core and within a time."""

import time
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from sklearn import config_context

from homeadl.progress import Report
from homeadl.recognition.arrays import Floats, Ints
from homeadl.recognition.model import KNOTS, Voter
from homeadl.training.growth import Cut, Grown, Tree
from homeadl.training.pupil import Pupil
from homeadl.training.swarm import search
from homeadl.training.tuning import SWARM, USUAL, HeldOut, Setting, Trials, calibrate

_TREES_A_ROUND = 20


class Taught(NamedTuple):
    """A voter, the settings that it was given and why, and what it said of held-out rows."""

    voter: Voter
    tuned: dict[str, Any]
    held_out: HeldOut | None


def teach(pupil: Pupil, seed: int, deadline: float, report: Report) -> Taught:
    """Grow a forest on all the examples and one for each fold; let the swarm cut the first.

    Only a ``deadline`` (of ``time.monotonic``) that is really reached changes the result.
    """
    whole, *folds = grow(pupil, seed, deadline, report)
    largest = Cut(whole.forest.trees, pupil.largest.depth)
    setting = partial(Setting.at, largest=largest, priors=pupil.priors)
    point, held_out, calibration = USUAL, None, KNOTS.clip(0, 0.9)
    history: list[float] = []
    if folds:
        trials = Trials(pupil, folds, seed)

        def fitness(point: Floats) -> float:
            return trials.fitness(setting(point))

        def carry_on(share: float) -> bool:
            report("Tuning", 0.8 + 0.2 * share)
            return time.monotonic() < deadline

        point, _, history = search(
            fitness, len(USUAL), SWARM, seed=seed, start=USUAL.tolist(), carry_on=carry_on
        )
        held_out = trials.held_out(setting(point))
        calibration = calibrate(held_out.won, held_out.said == pupil.examples.label[held_out.rows])
    cut, prior = setting(point)
    voter = Voter(pupil.widened(whole.cut(cut)), pupil.weights(prior), calibration)
    return Taught(voter, cut._asdict() | {"prior": prior, "convergence": history}, held_out)


def grow(pupil: Pupil, seed: int, deadline: float, report: Report) -> list[Grown]:
    """A forest on all the rows, then one without each fold, all with equally many trees."""
    fold = pupil.examples.fold
    rows: list[Ints] = [np.arange(len(fold))]
    rows += [np.flatnonzero(fold != number) for number in range(fold.max() + 1)]
    forests: list[list[Tree]] = [[] for _ in rows]
    started = time.monotonic()
    with Parallel(-1, "threading") as parallel:
        for first in range(0, pupil.largest.trees, _TREES_A_ROUND):
            report("Growing trees", 0.8 * first / pupil.largest.trees)
            jobs = [(f, n) for f in range(len(rows)) for n in range(first, first + _TREES_A_ROUND)]
            trees = parallel(delayed(_tree)(pupil, rows[f], (seed, f, n)) for f, n in jobs)
            for (forest, _), tree in zip(jobs, trees, strict=True):
                forests[forest].append(tree)
            if time.monotonic() - started > 0.75 * (deadline - started):
                break
    return [Grown(trees) for trees in forests]


def _tree(pupil: Pupil, rows: Ints, seed: tuple[int, ...]) -> Tree:
    with config_context(skip_parameter_validation=True):
        return Tree.of(pupil.tree(rows, seed), pupil.classes)
