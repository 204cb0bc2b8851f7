"""Posture, judged against the person's own walking.

People wear a sensor at any angle, which hides the few degrees that tell sitting from standing.
But they walk upright: a window's tilt from the vertical of nearby walking is the body's own.
"""

from typing import NamedTuple, Self

import numpy as np

from homeadl.wearable.arrays import Floats, Ints, Mask
from homeadl.wearable.bank import lagged_products
from homeadl.wearable.default.body import Body, angle, unit
from homeadl.wearable.windows import Windows, runs

_STEPPING = 0.1  # of gravity: the least that acceleration varies in a walk
_RESTING = 0.06
_REGULAR = 0.35  # the least autocorrelation from one step to the next
_FEWEST_STEPPING = 5  # windows
_REACH_S = 900
_BLOCK = 48  # windows that share one upright: about a minute
_AGREEMENT = np.radians(12)
_UPSIDE_DOWN = np.radians(130)  # no posture, but a sensor that was put on anew


class Gait(NamedTuple):
    """For each window: its frames, whether it is at rest, and whether its rhythm is of steps."""

    frames: Floats
    resting: Mask
    stepping: Mask

    @classmethod
    def of(cls, body: Body, windows: Windows) -> Self:
        """With no accelerometer, every window counts as resting."""
        size = np.linalg.norm(windows.samples[:, body.accelerometers], axis=2)
        swing = size / (size.mean(axis=-1, keepdims=True) + 1e-12) - 1
        samples = swing.shape[-1]
        products = lagged_products(swing) / samples
        variance, repeat = products[..., 0], products[..., samples // 8 :].max(axis=-1)
        stepping = (variance > _STEPPING**2) & (repeat > _REGULAR * variance)
        resting = variance < _RESTING**2
        return cls(body.frames(windows.samples), resting.all(axis=1), stepping.any(axis=1))

    @property
    def verticals(self) -> Floats:
        """The direction of gravity, as (windows, accelerometers, 3)."""
        return self.frames[:, :, 0]


def walking_activities(windows: Windows, gait: Gait) -> Ints:
    """The activities that mostly step, at the angle of each person's other stepping.

    Stairs count, and so does running; rowing does not. Their names play no part.
    """
    upright = np.zeros(len(windows), dtype=bool)
    for subject in np.unique(windows.subject):
        if (own := gait.stepping & (windows.subject == subject)).any():
            middle = unit(np.median(gait.verticals[own], axis=0))
            upright[own] = angle(gait.verticals[own], middle).mean(axis=1) < _AGREEMENT
    activities = np.unique(windows.activity[windows.labelled])
    return activities[[upright[windows.activity == each].mean() > 0.5 for each in activities]]


def uprights(windows: Windows, frames: Floats, walking: Mask) -> Floats:
    """For each window, the frame of nearby walking in its recording; NaN if there is none."""
    found = np.full_like(frames, np.nan)
    for recording in runs(windows.recording):
        walks = np.flatnonzero(walking[recording]) + recording.start
        times = windows.start[walks]
        for stretch in runs(windows.stretch[recording]):
            rows = np.arange(stretch.start, stretch.stop) + recording.start
            for block in np.split(rows, range(_BLOCK, len(rows), _BLOCK)):
                reach = windows.start[block[0]] + np.array([-_REACH_S, _REACH_S])
                near = walks[slice(*np.searchsorted(times, reach))]
                unbroken = near[windows.stretch[near] == windows.stretch[block[0]]]
                found[block] = _agreed(
                    frames[unbroken if len(unbroken) >= _FEWEST_STEPPING else near]
                )
    return found


def leaning(verticals: Floats, upright: Floats) -> Floats:
    """Features of how far, and which way, each window leans from its upright frame."""
    up, forward, side = np.moveaxis(np.vecdot(upright, verticals[:, :, None]), -1, 0)
    tilt = np.arccos(up.clip(-1, 1))
    tilt[tilt > _UPSIDE_DOWN] = np.nan
    return np.hstack([tilt, np.log(tilt + 0.05), np.minimum(tilt, 0.4), up, forward, np.abs(side)])


def leaning_in_training(windows: Windows, gait: Gait, activities: Ints) -> Floats:
    """Where a recording holds none of these activities, the person's others stand in for it."""
    walking = gait.stepping & np.isin(windows.activity, activities)
    upright = uprights(windows, gait.frames, walking)
    unknown = np.isnan(upright).any(axis=(1, 2, 3))
    for subject in np.unique(windows.subject):
        own = windows.subject == subject
        upright[own & unknown] = _agreed(gait.frames[own & walking])
    return leaning(gait.verticals, upright)


def _agreed(frames: Floats) -> Floats | float:
    """Their middle; NaN if they are few, or scattered, as when the sensor was put on anew."""
    if len(frames) < _FEWEST_STEPPING:
        return np.nan
    middle = unit(np.median(frames, axis=0))
    scatter = np.quantile(angle(frames[:, :, 0], middle[:, 0]).mean(axis=1), 0.8)
    return middle if scatter < _AGREEMENT else np.nan
