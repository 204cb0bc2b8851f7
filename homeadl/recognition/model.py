"""A model, and its file: plain arrays that any later release of numpy can read."""

import json
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple, Self
from zipfile import BadZipFile

import numpy as np

from homeadl.errors import ModelError
from homeadl.recognition.arrays import Floats
from homeadl.recognition.forest import Forest

FORMAT = 1
STARTER = Path(__file__).with_name("starter.npz")


class Voter(NamedTuple):
    """A forest, and what each class's votes are multiplied by."""

    forest: Forest
    weights: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """One forest for live labels and one for settled labels."""

    activities: tuple[str, ...]
    sensors: tuple[str, ...]
    live: Voter
    settled: Voter
    scores: dict[str, Any] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        """Write the model. ``path`` holds the old file or the new one, never a part."""
        about = {
            "format": FORMAT,
            "activities": self.activities,
            "sensors": self.sensors,
            "scores": self.scores,
        }
        arrays: dict[str, Any] = {"about": np.array(json.dumps(about))}
        for name, (forest, weights) in (("live", self.live), ("settled", self.settled)):
            arrays |= {
                f"{name}_feature": forest.feature,
                f"{name}_threshold": forest.threshold,
                f"{name}_votes": forest.votes,
                f"{name}_weights": weights,
            }
        with NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as file:
            np.savez_compressed(file, **arrays)
        Path(file.name).replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a model, or raise ModelError."""
        try:
            with np.load(path, allow_pickle=False) as arrays:
                about = json.loads(str(arrays["about"]))
                if about["format"] > FORMAT:
                    raise ModelError(f"{path} is from a newer homeadl; upgrade, or train again")
                live, settled = (
                    Voter(
                        Forest(
                            *(
                                arrays[f"{name}_{part}"]
                                for part in ("feature", "threshold", "votes")
                            )
                        ),
                        arrays[f"{name}_weights"],
                    )
                    for name in ("live", "settled")
                )
                return cls(
                    tuple(about["activities"]),
                    tuple(about["sensors"]),
                    live,
                    settled,
                    about["scores"],
                )
        except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
            raise ModelError(
                f"{path} is damaged or no model; make one with 'homeadl train'"
            ) from error


@cache
def starter_model() -> Model:
    """The model that ships with homeadl. It knows sensors by their room and kind alone."""
    return Model.load(STARTER)
