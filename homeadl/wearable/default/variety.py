"""Training windows as other people might have made them."""

import numpy as np
from scipy.spatial.transform import Rotation

from homeadl.wearable.arrays import Floats, Mask
from homeadl.wearable.default.body import Body

_TILT_DEGREES = 12
_PACE = 0.12
_HALF_TURNS = np.array([np.diag(signs) for signs in 2 * np.eye(3) - 1])


def askew(body: Body, samples: Floats, random: np.random.Generator) -> Floats:
    """At another pace, with the sensors at each place a little tilted."""
    samples = _paced(samples, np.exp(random.normal(scale=_PACE, size=(len(samples), 1, 1))))
    for place in range(len(body.accelerometers)):
        angles = random.normal(scale=_TILT_DEGREES, size=(len(samples), 3))
        _turn(body, samples, place, Rotation.from_rotvec(angles, degrees=True).as_matrix())
    return samples


def reworn(body: Body, samples: Floats, resting: Mask, random: np.random.Generator) -> Floats:
    """Askew, and then back to front or upside down, as a phone goes into a pocket.

    Half of the windows that move are turned any way at all. Those at rest are not: their angle is
    most of what tells lying from standing.
    """
    samples, count = askew(body, samples, random), len(samples)
    for place in range(len(body.accelerometers)):
        turns = _HALF_TURNS[random.integers(3, size=count)]
        free = ~resting & (random.random(count) < 0.5)
        turns[free] = Rotation.from_quat(random.normal(size=(count, 4))).as_matrix()[free]
        _turn(body, samples, place, turns)
    return samples


def _turn(body: Body, samples: Floats, place: int, turns: Floats) -> None:
    for columns in body.columns[body.accelerometer == place]:
        samples[:, columns] = turns @ samples[:, columns]


def _paced(samples: Floats, pace: Floats) -> Floats:
    """A window that runs out is mirrored at its ends."""
    last = samples.shape[-1] - 1
    at = np.abs((np.arange(last + 1) - last / 2) * pace + last / 2)
    at = last - np.abs(last - at)
    before = at.astype(int).clip(0, last - 1)
    low, high = (np.take_along_axis(samples, each, axis=-1) for each in (before, before + 1))
    return np.asarray(low + (high - low) * (at - before), dtype=np.float32)
