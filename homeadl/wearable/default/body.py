"""What gravity tells: which way is up, however a sensor is worn."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from homeadl.wearable.arrays import Floats, Ints
from homeadl.wearable.channels import triads

_NOT_GRAVITY = re.compile("gyr|mag|rot|linear|user")
_KIND = re.compile("(acc|gyr|grav|rot|linear|user)[a-z]*|(?<![a-z])[ag]$|_")


@dataclass(frozen=True)
class Body:
    """The accelerometers, and the other motion sensors that are worn at the same places."""

    columns: Ints  # (sensors, 3)
    accelerometer: Ints  # for each sensor, the one that gives its vertical

    @classmethod
    def find(cls, channels: Sequence[str], samples: Floats) -> Self:
        """An accelerometer is known by its steady pull, and its neighbours by their names."""
        sensors = triads(channels)
        pulled = [
            sensor
            for sensor in sensors
            if not _NOT_GRAVITY.search(sensor.name) and _is_steady(samples[:, sensor.columns])
        ]
        place = {sensor.name: _KIND.sub("", sensor.name) for sensor in sensors}
        columns, accelerometer = [s.columns for s in pulled], list(range(len(pulled)))
        for sensor in sensors:
            beside = [
                number
                for number, other in enumerate(pulled)
                if len(pulled) == 1 or place[other.name] == place[sensor.name]
            ]
            if beside and sensor not in pulled and "mag" not in sensor.name:
                columns.append(sensor.columns)
                accelerometer.append(beside[0])
        return cls(np.array(columns, dtype=int).reshape(-1, 3), np.array(accelerometer, dtype=int))

    @property
    def accelerometers(self) -> Ints:
        """The columns of each accelerometer."""
        return self.columns[np.unique(self.accelerometer)]

    def verticals(self, samples: Floats) -> Floats:
        """The direction of gravity, as (windows, accelerometers, 3)."""
        return unit(samples.mean(axis=-1)[:, self.accelerometers])

    def frames(self, samples: Floats) -> Floats:
        """Up, forward and sideways, as (windows, accelerometers, those three, axes).

        In a step the body trades height for speed, so forward is the way of the horizontal
        acceleration that goes with vertical speed. At rest it means nothing.
        """
        axes, up = samples[:, self.accelerometers], self.verticals(samples)
        swing = _centred(axes)
        climb = _centred((up[:, :, None] @ swing).cumsum(axis=-1))
        side = unit(np.cross(up, np.vecdot(swing, climb)))
        return np.stack([up, np.cross(side, up), side], axis=2)

    def levelled(self, samples: Floats) -> Floats:
        """Each sensor up, forward, sideways and across: four signals that no turning changes."""
        framed = self.frames(samples)[:, self.accelerometer] @ samples[:, self.columns]
        across = np.linalg.norm(framed[:, :, 1:], axis=2, keepdims=True)
        return np.concatenate([framed, across], axis=2).reshape(len(samples), -1, samples.shape[-1])


def unit(vectors: Floats) -> Floats:
    """Vectors of length 1, along the last axis."""
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12))


def angle(first: Floats, second: Floats) -> Floats:
    """Radians between unit vectors."""
    return np.asarray(np.arccos(np.vecdot(first, second).clip(-1, 1)))


def _centred(signals: Floats) -> Floats:
    return np.asarray(signals - signals.mean(axis=-1, keepdims=True))


def _is_steady(axes: Floats) -> bool:
    pull = np.linalg.norm(axes.mean(axis=-1), axis=1)
    low, middle, high = np.quantile(pull, [0.1, 0.5, 0.9])
    return bool(high - low < middle)
