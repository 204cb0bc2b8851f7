"""Acceleration in g and rotation in radians a second, whatever a file holds."""

import re
from dataclasses import replace

import numpy as np

from homeadl.errors import InputError
from homeadl.wearable.arrays import Floats
from homeadl.wearable.channels import Triad, triads
from homeadl.wearable.recordings import Dataset
from homeadl.wearable.sampling import sampling_rate
from homeadl.wearable.windows import WINDOW_S, Windows

GRAVITY = 9.80665

_STATED = {r"m/s": 1 / GRAVITY, r"\bmg\b": 1e-3, r"deg|°|dps": np.pi / 180}
_LEEWAY = 3  # times that the pull of gravity may seem off, on a limb that swings
_FASTEST_TURN = 30  # radians a second: about the most that a gyroscope reads


def stated_factor(heading: str) -> float:
    """What converts the unit in a heading's brackets.

    >>> round(180 * stated_factor("Gyroscope x (deg/s)"), 2), stated_factor("degree_of_bend")
    (3.14, 1.0)
    """
    unit = "".join(re.findall(r"[(\[].*", heading.casefold()))
    return next((factor for sign, factor in _STATED.items() if re.search(sign, unit)), 1.0)


def in_gravities(data: Dataset) -> Dataset:
    """Convert accelerometers whose unit is not stated: gravity itself shows which it is."""
    factors = np.ones(len(data.channels), dtype=np.float32)
    span = round(WINDOW_S * sampling_rate(data.recordings))
    for sensor in triads(data.channels):
        if _feels_gravity(sensor):
            pulls = [_pulls(r.values[:, sensor.columns], span) for r in data.recordings]
            typical = np.median(np.concatenate(pulls))
            for one_g in (GRAVITY, 1000):
                if 1 / _LEEWAY < typical / one_g < _LEEWAY:
                    factors[sensor.columns] = 1 / one_g
    return replace(
        data, recordings=[replace(r, values=r.values * factors) for r in data.recordings]
    )


def sensor_sizes(windows: Windows) -> Floats:
    """A figure for each three-axis sensor that betrays its unit: its pull, or its fast turns."""
    sizes = []
    for sensor in triads(windows.channels):
        axes = windows.samples[:, sensor.columns]
        if _feels_gravity(sensor):
            sizes.append(np.median(np.linalg.norm(axes.mean(axis=-1), axis=1)))
        else:
            sizes.append(np.quantile(np.linalg.norm(axes[..., ::5], axis=1), 0.99))
    return np.array(sizes)


def check_units(name: str, windows: Windows, trained: Floats) -> None:
    """Refuse readings that cannot be in the units of training, whose sizes are ``trained``."""
    sizes = zip(triads(windows.channels), sensor_sizes(windows), trained, strict=True)
    for sensor, size, usual in sizes:
        if _feels_gravity(sensor) and usual > 0.6 and not 1 / _LEEWAY < size / usual < _LEEWAY:
            raise InputError(
                f"{name}: gravity reads {size:.3g} on {sensor.name}, but {usual:.3g} in training; "
                "give acceleration with gravity, in the same unit"
            )
        if "gyr" in sensor.name and usual < _FASTEST_TURN < size:
            raise InputError(
                f"{name}: {sensor.name} reaches {size:.0f}, which cannot be radians a second; "
                f"if it is degrees, head its columns like '{sensor.name}_x (deg/s)'"
            )


def _pulls(axes: Floats, span: int) -> Floats:
    """Movement cancels out over ``span`` samples. One alone may read 0 in a jump, or 3 g."""
    parts = max(len(axes) // span, 1)
    means = axes[: len(axes) // parts * parts].reshape(parts, -1, 3).mean(axis=1)
    return np.asarray(np.linalg.norm(means, axis=1))


def _feels_gravity(sensor: Triad) -> bool:
    return "acc" in sensor.name and not re.search("linear|user|body", sensor.name)
