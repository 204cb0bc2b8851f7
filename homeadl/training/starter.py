"""The starter model: groups of activities, learnt from many homes by rooms and sensor kinds."""

import math
from collections.abc import Sequence
from datetime import tzinfo
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn.tree import ExtraTreeClassifier

from homeadl.errors import ModelError
from homeadl.events import Event
from homeadl.events.activities import GROUPS, OTHER, group_of
from homeadl.events.times import SECOND
from homeadl.progress import Report, silently, within
from homeadl.recognition.arrays import Floats
from homeadl.recognition.ballot import Method
from homeadl.recognition.model import Model
from homeadl.training.examples import FOLDS, Examples, holds, numbered, sample
from homeadl.training.fit import summarise
from homeadl.training.growth import Cut
from homeadl.training.paces import afresh, by_room, held
from homeadl.training.pupil import Pupil
from homeadl.training.record import Record
from homeadl.training.school import Taught, teach

CREDIT = (
    "Trained on homes recorded and labelled by the CASAS group, Washington State University: "
    "Cook, Crandall, Thomas and Krishnan, CASAS: A smart home in a box, IEEE Computer 46(7), 2013."
)

Homes = Sequence[tuple[Sequence[Event], tzinfo]]

_ROWS_A_HOME = 24_000
_HOLD = 2
_BALANCE = 0.2
_OTHER = 1.4


class _Traveller(Pupil):
    """A forest for homes that it has not seen, with leaves too large to learn one home's quirks."""

    largest = Cut(trees=80, depth=30)
    draws = 20_000
    priors = (-0.1, 0.1)  # more help for rare activities would cost the long ones their hours

    def weights(self, prior: float) -> Floats:
        """Give back to "other" the part that weighting by time took from it."""
        weights: Floats = self._prior**-prior * np.where(np.equal(GROUPS, OTHER), _OTHER, 1)
        return weights

    def _sapling(self, seed: int) -> Any:
        return ExtraTreeClassifier(max_features=0.3, min_samples_leaf=12, random_state=seed)


def build(homes: Homes, *, seed: int = 0, report: Report = silently) -> Model:
    """A starter model from labelled homes. To tune and calibrate it, whole homes are held out."""
    if len(homes) < FOLDS or not all(any(event.label for event in home) for home, _ in homes):
        raise ModelError(f"a starter model needs labelled logs of {FOLDS} homes or more")
    examples = _examples(homes, np.random.default_rng(seed))

    def lesson(hindsight: bool) -> Taught:
        return teach(_Traveller(examples, hindsight), seed, math.inf, within(report, hindsight, 2))

    live, settled = lesson(False), lesson(True)
    events = sum(len(home) for home, _ in homes)
    scores = summarise(examples, live, settled) | {"events": events, "credit": CREDIT}
    return Model(Method.STARTER, GROUPS, (), live.voter, settled.voter, scores)


def _examples(homes: Homes, rng: np.random.Generator) -> Examples:
    """Each home as recorded, with slow sensors, with one slow sensor a room, and as if new."""
    records, rows, columns = [], [], []
    for number, (home, zone) in enumerate(homes):
        events = [replace(event, label=group_of(event.label or OTHER)) for event in home]
        slow = held(events, 60 * SECOND)
        for share, paced in (
            (0.47, events),
            (0.3, slow),
            (0.18, held(by_room(events), 90 * SECOND, retrigger=False)),
            (0.05, afresh(slow, 12)),
        ):
            record = Record.of(paced, zone)
            label = numbered(record, GROUPS)
            # Hours of "other" are one labeller's habit, and say nothing of the next home.
            weight = 1 + _HOLD * holds(record) * (label != GROUPS.index(OTHER))
            chosen, stands_for = sample(weight**0.5, round(share * _ROWS_A_HOME), rng)
            weight = weight[chosen] * stands_for
            fold = np.full(len(chosen), number % FOLDS)
            records.append(record)
            rows.append(chosen)
            columns.append(
                (record.times[chosen], label[chosen], share * weight / weight.sum(), fold)
            )
    time, label, weight, fold = (np.concatenate(column) for column in zip(*columns, strict=True))
    weight *= np.bincount(label, weight)[label] ** -_BALANCE
    return Examples(
        Method.STARTER, GROUPS, len(GROUPS), (), records, rows, time, label, weight, fold
    )
