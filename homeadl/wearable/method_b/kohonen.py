"""A Kohonen map, read by its winning neuron or as a two-dimensional space."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from homeadl.wearable.arrays import Floats
from homeadl.wearable.classifiers import distances, softmax
from homeadl.wearable.extra import require

_SIDE = 12
_RATE = 0.03
_STEPS = 30_000
_GRID = np.indices((_SIDE, _SIDE)).reshape(2, -1).T.astype(float)


@dataclass(frozen=True)
class KohonenMap:
    """12 by 12 neurons. ``reach`` is the mean squared distance from a point to its winner."""

    neurons: Floats
    reach: float

    @classmethod
    def fit(cls, rows: Floats) -> Self:
        """Train with a Gaussian neighbourhood that shrinks from a third of the map to a neuron."""
        som = require("minisom").MiniSom(
            _SIDE,
            _SIDE,
            rows.shape[1],
            sigma=_SIDE / 3,
            learning_rate=_RATE,
            sigma_decay_function="linear_decay_to_one",
            random_seed=0,
        )
        som.random_weights_init(rows)
        som.train(rows, _STEPS, random_order=True)
        neurons = som.get_weights().reshape(len(_GRID), -1)
        return cls(neurons, float(distances(rows, neurons).min(axis=1).mean()) + 1e-12)

    def winner(self, rows: Floats) -> Floats:
        """The place on the map of each row's nearest neuron."""
        return np.asarray(_GRID[distances(rows, self.neurons).argmin(axis=1)])

    def position(self, rows: Floats) -> Floats:
        """The mean of the neurons' places, weighted by how strongly each row excites them."""
        return np.asarray(softmax(-distances(rows, self.neurons) / (2 * self.reach)) @ _GRID)
