"""Posture, judged against the person's own walking.

People wear a sensor at any angle, which hides the few degrees that tell sitting from standing.
But they walk upright: a window's tilt from the vertical of nearby walking is the body's own.
"""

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


def movement(body: Body, windows: Windows) -> tuple[Mask, Mask]:
    """Which windows are at rest, and which hold a rhythm as strong as steps."""
    size = np.linalg.norm(windows.samples[:, body.accelerometers], axis=2)
    swing = size / (size.mean(axis=-1, keepdims=True) + 1e-12) - 1
    samples = swing.shape[-1]
    products = lagged_products(swing) / samples
    variance, repeat = products[..., 0], products[..., samples // 8 :].max(axis=-1)
    stepping = (variance > _STEPPING**2) & (repeat > _REGULAR * variance)
    return (variance < _RESTING**2).all(axis=1), stepping.any(axis=1)


def walking_activities(windows: Windows, verticals: Floats, stepping: Mask) -> Ints:
    """The activities that mostly step, at the angle of each person's other stepping.

    Stairs count, and so does running; rowing does not. Their names play no part.
    """
    upright = np.zeros(len(windows), dtype=bool)
    for subject in np.unique(windows.subject):
        if (own := stepping & (windows.subject == subject)).any():
            middle = unit(np.median(verticals[own], axis=0))
            upright[own] = angle(verticals[own], middle).mean(axis=1) < _AGREEMENT
    activities = np.unique(windows.activity[windows.labelled])
    return activities[[upright[windows.activity == each].mean() > 0.5 for each in activities]]


def uprights(windows: Windows, verticals: Floats, walking: Mask) -> Floats:
    """For each window, the vertical of nearby walking in its recording; NaN if there is none."""
    found = np.full_like(verticals, np.nan)
    for recording in runs(windows.recording):
        walks = np.flatnonzero(walking[recording]) + recording.start
        times = windows.start[walks]
        for stretch in runs(windows.stretch[recording]):
            rows = np.arange(stretch.start, stretch.stop) + recording.start
            for block in np.split(rows, range(_BLOCK, len(rows), _BLOCK)):
                reach = windows.start[block[0]] + np.array([-_REACH_S, _REACH_S])
                near = walks[slice(*np.searchsorted(times, reach))]
                unbroken = near[windows.stretch[near] == windows.stretch[block[0]]]
                found[block] = agreed(
                    verticals[unbroken if len(unbroken) >= _FEWEST_STEPPING else near]
                )
    return found


def agreed(verticals: Floats) -> Floats | float:
    """Their middle; NaN if they are few, or scattered, as when the sensor was put on anew."""
    if len(verticals) < _FEWEST_STEPPING:
        return np.nan
    middle = unit(np.median(verticals, axis=0))
    return (
        middle if np.quantile(angle(verticals, middle).mean(axis=1), 0.8) < _AGREEMENT else np.nan
    )


def leaning(verticals: Floats, upright: Floats) -> Floats:
    """Features of how far, and which way, each window leans from upright."""
    tilt = angle(verticals, upright)
    way = (verticals - upright).reshape(len(tilt), -1)
    return np.hstack([way, tilt, np.log(tilt + 0.05), np.minimum(tilt, 0.4)])
