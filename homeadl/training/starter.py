"""The starter model: groups of activities, learnt from many homes by rooms and sensor kinds."""

import math
from collections.abc import Sequence
from datetime import UTC
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn.tree import DecisionTreeClassifier

from homeadl.events import Event
from homeadl.events.activities import GROUPS, OTHER, group_of
from homeadl.events.times import SECOND
from homeadl.recognition.arrays import Floats
from homeadl.recognition.ballot import Method
from homeadl.recognition.model import SIGHTS, Model
from homeadl.training.examples import FOLDS, NEVER_HELD_OUT, Examples, holds, numbered, sample
from homeadl.training.fit import silently
from homeadl.training.growth import Cut
from homeadl.training.paces import by_room, held
from homeadl.training.pupil import Pupil
from homeadl.training.record import Record
from homeadl.training.school import Report, teach

CREDIT = (
    "Trained on homes recorded and labelled by the CASAS group, Washington State University: "
    "Cook, Crandall, Thomas and Krishnan, CASAS: A smart home in a box, IEEE Computer 46(7), 2013."
)

_ROWS_A_HOME = 24_000
_HOLD = 1.5
_BALANCE = 0.2
_OTHER = 1.3


class _Traveller(Pupil):
    """A forest for homes that it has not seen, with leaves too large to learn one home's quirks."""

    largest = Cut(trees=120, depth=30)
    draws = 12_000

    def weights(self, prior: float) -> Floats:
        """Give back to "other" the part that weighting by time took from it."""
        weights: Floats = self._prior**-prior * np.where(np.equal(GROUPS, OTHER), _OTHER, 1)
        return weights

    def _sapling(self, seed: int) -> Any:
        return DecisionTreeClassifier(
            criterion="entropy", max_features=0.05, min_samples_leaf=8, random_state=seed
        )


def build(
    homes: Sequence[Sequence[Event]], *, tune: bool = True, report: Report = silently
) -> Model:
    """A starter model from labelled homes. To ``tune`` and calibrate, whole homes are held out."""
    examples = _examples(homes, tune)
    taught = [
        teach(_Traveller(examples, hindsight), 0, math.inf, report) for hindsight in (False, True)
    ]
    scores = {sight: one.tuned for sight, one in zip(SIGHTS, taught, strict=True)}
    live, settled = (one.voter for one in taught)
    return Model(Method.STARTER, GROUPS, (), live, settled, scores | {"credit": CREDIT})


def _examples(homes: Sequence[Sequence[Event]], tune: bool) -> Examples:
    """Each home three times: as recorded, with slow sensors, and with one slow sensor a room."""
    rng = np.random.default_rng(0)
    records, rows, columns = [], [], []
    for number, home in enumerate(homes):
        events = [replace(event, label=group_of(event.label or OTHER)) for event in home]
        for share, paced in (
            (0.5, events),
            (0.3, held(events, 60 * SECOND)),
            (0.2, held(by_room(events), 90 * SECOND, retrigger=False)),
        ):
            record = Record.of(paced, UTC)
            label = numbered(record, GROUPS)
            # Hours of "other" are one labeller's habit, and say nothing of the next home.
            weight = 1 + _HOLD * holds(record) * (label != GROUPS.index(OTHER))
            chosen, stands_for = sample(weight**0.5, round(share * _ROWS_A_HOME), rng)
            weight = weight[chosen] * stands_for
            fold = np.full(len(chosen), number % FOLDS if tune else NEVER_HELD_OUT)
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
