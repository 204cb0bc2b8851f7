"""Random convolution features, after MiniRocket (Dempster, Schmidt and Webb, 2021).

A kernel has nine taps, three of 2 and six of -1, spread apart by a dilation. It reads the sum or
difference of a few channels. A feature is the share of a window in which a kernel's output passes a
threshold that was drawn from its output on a training window.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from homeadl.wearable.arrays import Floats, Ints

_TAPS = 9
_KERNELS = np.array(
    [[2 if tap in high else -1 for tap in range(_TAPS)] for high in combinations(range(_TAPS), 3)],
    dtype=np.float32,
)
_DILATIONS = 6
_THRESHOLDS = 2
_BATCH = 32  # windows whose outputs stay in the processor's cache


@dataclass(frozen=True)
class Convolutions:
    """1,008 features of windows, however many channels they have."""

    dilations: Ints
    mixtures: Floats  # (dilations, kernels, channels)
    thresholds: Floats  # (dilations, thresholds, kernels)

    @classmethod
    def fit(cls, windows: Floats, random: np.random.Generator) -> Self:
        """Draw kernels, and thresholds that suit (windows, channels, samples)."""
        count, channels, samples = windows.shape
        dilations = np.rint(np.geomspace(1, samples // 10, _DILATIONS)).astype(int)
        shape = (_DILATIONS, len(_KERNELS), channels)
        ranks = random.random(shape).argsort(axis=-1)
        read = ranks < random.integers(1, 4, size=(*shape[:2], 1))
        size = windows.std(axis=-1).mean(axis=0) + 1e-9  # so that no unit drowns another
        mixtures = (read * random.choice([-1, 1], size=shape) / size).astype(np.float32)
        thresholds = np.empty((_DILATIONS, _THRESHOLDS, len(_KERNELS)), dtype=np.float32)
        kernel = np.arange(len(_KERNELS))
        for dilation, which in np.ndindex(thresholds.shape[:2]):
            examples = windows[random.integers(count, size=len(kernel))]
            outputs = _convolve(examples, mixtures[dilation], dilations[dilation])[kernel, kernel]
            places = random.uniform(0.05, 0.95, len(kernel)) * outputs.shape[-1]
            thresholds[dilation, which] = np.sort(outputs)[kernel, places.astype(int)]
        return cls(dilations, mixtures, thresholds)

    def __call__(self, windows: Floats) -> Floats:
        shares = np.empty((len(windows), *self.thresholds.shape), dtype=np.float32)
        for first in range(0, len(windows), _BATCH):
            batch = slice(first, first + _BATCH)
            for index, dilation in enumerate(self.dilations):
                outputs = _convolve(windows[batch], self.mixtures[index], dilation)
                above = outputs[:, None] > self.thresholds[index, :, :, None]
                counts = np.einsum("...t->...", above.view(np.uint8))  # under 256 samples
                shares[batch, index] = counts / np.float32(outputs.shape[-1])
        return shares.reshape(len(windows), -1)


def _convolve(windows: Floats, mixtures: Floats, dilation: int) -> Floats:
    """Every kernel's output, as (windows, kernels, samples), by one matrix product."""
    count, channels, samples = windows.shape
    padded = np.zeros((count, channels, samples + 4 * dilation), dtype=np.float32)
    padded[..., 2 * dilation : -2 * dilation] = windows - windows.mean(axis=-1, keepdims=True)
    length = samples - 4 * dilation
    taps = np.stack([padded[..., tap * dilation :][..., :length] for tap in range(_TAPS)], axis=2)
    weights = (mixtures[:, :, None] * _KERNELS[:, None, :]).reshape(len(_KERNELS), -1)
    return np.asarray(weights @ taps.reshape(count, -1, length))
