"""From samples as they came to unbroken stretches at an even rate."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from homeadl.wearable.arrays import Floats
from homeadl.wearable.recordings import Recording

LONGEST_PAUSE_S = 0.3
"""A longer wait between two samples is a gap, which no window crosses."""


def sampling_rate(recordings: Sequence[Recording]) -> float:
    """Samples a second, gaps apart. A mean, since clocks that are rounded mislead a median."""
    steps = np.concatenate([np.diff(recording.time) for recording in recordings])
    unbroken = steps[steps <= max(LONGEST_PAUSE_S, np.median(steps))]
    return float(1 / unbroken.mean())


def stretches(recording: Recording, rate: float, shortest_s: float) -> Iterator[Recording]:
    """The parts between gaps that last ``shortest_s`` or more, resampled to ``rate``."""
    time = recording.time
    after_gaps = np.flatnonzero(np.diff(time) > LONGEST_PAUSE_S) + 1
    for first, after in pairwise([0, *after_gaps, len(time)]):
        if time[after - 1] - time[first] >= shortest_s:
            part = slice(first, after)
            even_time, values = _resample(time[part], recording.values[part], rate)
            nearest = np.searchsorted(time[part][:-1] + np.diff(time[part]) / 2, even_time)
            yield Recording(recording.subject, even_time, values, recording.activity[part][nearest])


def low_pass(values: Floats, rate: float, cut_off_hz: float) -> Floats:
    """A FIR filter with no delay. A signal sampled too slowly to pass the cut-off is left alone."""
    if rate <= 2 * cut_off_hz:
        return values
    from scipy import ndimage, signal

    taps = signal.firwin(31, cut_off_hz, fs=rate)
    return np.asarray(ndimage.convolve1d(values, taps, axis=0, mode="nearest"))


def _resample(time: Floats, values: Floats, rate: float) -> tuple[Floats, Floats]:
    """Even out the clock near its own rate, then change the rate through an anti-alias filter."""
    elapsed = time - time[0]
    ratio = Fraction((len(time) - 1) / elapsed[-1] / rate).limit_denominator(10)
    grid = np.arange(int(elapsed[-1] * rate * ratio + 0.5) + 1) / float(rate * ratio)
    even = np.column_stack([np.interp(grid, elapsed, channel) for channel in values.T])
    if ratio != 1:
        from scipy.signal import resample_poly  # takes longer to import than an hour to label

        # A gentler window lets gravity ripple through, as large as the sway of a person at rest.
        even = resample_poly(
            even, ratio.denominator, ratio.numerator, window=("kaiser", 9), padtype="edge"
        )
    return time[0] + np.arange(len(even)) / rate, even.astype(np.float32)
