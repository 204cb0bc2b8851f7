"""The kinds of array that pass between modules, and two things done to them everywhere."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Names = NDArray[np.str_]


@dataclass(frozen=True)
class Scale:
    """Brings columns to a common size."""

    centre: Floats
    size: Floats

    @classmethod
    def standard(cls, rows: Floats) -> Self:
        """To mean 0 and deviation 1."""
        return cls._of(rows.mean(axis=0, dtype=float), rows.std(axis=0))

    @classmethod
    def unit_range(cls, rows: Floats) -> Self:
        """To run from 0 to 1."""
        return cls._of(rows.min(axis=0), np.ptp(rows, axis=0))

    @classmethod
    def _of(cls, centre: Floats, size: Floats) -> Self:
        constant = size <= 1e-4 * np.abs(centre) + 1e-9  # all but for rounding
        return cls(centre.astype(size.dtype), np.where(constant, np.inf, size))

    def __call__(self, rows: Floats) -> Floats:
        scaled = rows - self.centre
        scaled /= self.size
        return scaled


def even_sample(classes: Ints, most: int, random: np.random.Generator) -> Ints:
    """At most ``most`` random rows of each class, in order. A class below 0 is no class.

    >>> even_sample(np.array([-1, 0, 0, 0, 1]), 2, np.random.default_rng(0)).size
    3
    """
    known = np.unique(classes[classes >= 0])
    drawn = [random.permutation(np.flatnonzero(classes == each))[:most] for each in known]
    return np.sort(np.concatenate(drawn))
