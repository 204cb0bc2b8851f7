"""What gravity tells: which way is up, however a sensor is worn."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from homeadl.wearable.arrays import Floats, Ints
from homeadl.wearable.channels import triads

_NOT_GRAVITY = re.compile("gyr|mag|rot|linear|user")
_KIND = re.compile("(acc|gyr)[a-z]*")
_TILT_DEGREES = 12


@dataclass(frozen=True)
class Body:
    """The accelerometers, and the gyroscopes that are worn at the same places."""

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
        gyroscopes = [s for s in sensors if s not in pulled and "gyr" in s.name]
        columns, accelerometer = [s.columns for s in pulled], list(range(len(pulled)))
        for sensor in gyroscopes:
            beside = [i for i, s in enumerate(pulled) if place[s.name] == place[sensor.name]]
            if beside:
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

    def levelled(self, samples: Floats) -> Floats:
        """Each sensor along the vertical and across it: two signals that no turning changes."""
        axes = samples[:, self.columns]
        up = self.verticals(samples)[:, self.accelerometer, :, None]
        along = (axes * up).sum(axis=2)
        across = np.linalg.norm(axes - along[:, :, None] * up, axis=2)
        return np.concatenate([along, across], axis=1)

    def tilted(self, samples: Floats, random: np.random.Generator) -> Floats:
        """The same windows, had the sensors at each place been worn a little askew."""
        from scipy.spatial.transform import Rotation

        turned = samples.copy()
        for place in np.unique(self.accelerometer):
            angles = random.normal(scale=_TILT_DEGREES, size=(len(samples), 3))
            turns = Rotation.from_rotvec(angles, degrees=True).as_matrix()
            for columns in self.columns[self.accelerometer == place]:
                turned[:, columns] = turns @ samples[:, columns]
        return turned


def unit(vectors: Floats) -> Floats:
    """Vectors of length 1, along the last axis."""
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12))


def angle(first: Floats, second: Floats) -> Floats:
    """Radians between unit vectors."""
    return np.asarray(np.arccos(np.vecdot(first, second).clip(-1, 1)))


def _is_steady(axes: Floats) -> bool:
    pull = np.linalg.norm(axes.mean(axis=-1), axis=1)
    low, middle, high = np.quantile(pull, [0.1, 0.5, 0.9])
    return bool(high - low < middle)
