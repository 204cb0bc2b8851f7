"""A model: a forest for live labels and one for settled labels, and what they were taught."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from homeadl.recognition import features
from homeadl.recognition.archive import read_arrays, write_arrays
from homeadl.recognition.arrays import Floats, Ints
from homeadl.recognition.ballot import Ballot, Method
from homeadl.recognition.forest import Forest

FORMAT = 1
STARTER = Path(__file__).with_name("starter.npz")
SIGHTS = ("live", "settled")
KNOTS = np.linspace(0, 1, 21)
"""The shares of the vote at which a voter's calibration gives the chance of being right."""

_FOREST = ("feature", "threshold", "votes")


class Voter(NamedTuple):
    """A forest, what each activity's votes are multiplied by, and how far to believe them."""

    forest: Forest
    weights: Floats
    calibration: Floats


class Lessons(NamedTuple):
    """What a model learnt from: a digest, and rows of first time, last time and event count."""

    digest: int = 0
    spans: Ints = np.empty((0, 3), dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Model:
    """All that labelling needs. ``scores`` were measured on labels held out while tuning.

    ``adviser`` is the starter model to fall back on, if not the one that ships; it is not saved.
    """

    method: Method
    activities: tuple[str, ...]
    sensors: tuple[str, ...]
    live: Voter
    settled: Voter
    scores: dict[str, Any] = field(default_factory=dict)
    lessons: Lessons = field(default_factory=Lessons)
    adviser: "Model | None" = None

    @cached_property
    def ballot(self) -> Ballot:
        """How this model's votes are counted."""
        return Ballot(self.method, self.activities)

    def voter(self, hindsight: bool) -> Voter:
        """The voter for settled labels, which have ``hindsight``, or for live ones."""
        return self.settled if hindsight else self.live

    def advise(self, stream: Ints, rows: Ints, hindsight: bool) -> Ints:
        """A starter model's shares of the vote for each group of activities."""
        forest, weights, _ = self.voter(hindsight)
        votes = forest.vote(features.describe(stream, rows, 0, hindsight))
        return self.ballot.shares(votes, forest.trees, weights)

    def save(self, path: Path) -> None:
        """Write the model, atomically."""
        about = {
            "format": FORMAT,
            "method": self.method,
            "activities": self.activities,
            "sensors": self.sensors,
            "scores": self.scores,
            "digest": self.lessons.digest,
        }
        arrays: dict[str, Any] = {"spans": self.lessons.spans}
        for sight, voter in zip(SIGHTS, (self.live, self.settled), strict=True):
            arrays |= {f"{sight}_{part}": getattr(voter.forest, part) for part in _FOREST}
            arrays |= {f"{sight}_weights": voter.weights, f"{sight}_calibration": voter.calibration}
        write_arrays(path, about, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a model, or raise ModelError."""
        with read_arrays(path, "format", FORMAT, "make one with 'homeadl train'") as (about, held):
            live, settled = (
                Voter(
                    Forest(*(held[f"{sight}_{part}"] for part in _FOREST)),
                    held[f"{sight}_weights"].reshape(len(about["activities"])),
                    held[f"{sight}_calibration"].reshape(len(KNOTS)),
                )
                for sight in SIGHTS
            )
            return cls(
                Method(about["method"]),
                tuple(about["activities"]),
                tuple(about["sensors"]),
                live,
                settled,
                about["scores"],
                Lessons(about["digest"], held["spans"]),
            )


@cache
def starter_model() -> Model:
    """The model that ships with homeadl. It knows sensors by their room and kind alone."""
    return Model.load(STARTER)
