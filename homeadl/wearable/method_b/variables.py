"""The paper's variables, at points in time: each signal, and statistics of its last 45 samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from homeadl.wearable.arrays import Floats, Ints, Names
from homeadl.wearable.windows import Windows

NOISE = "white_noise"
POINTS_A_WINDOW = 3

_SPAN = 45
_STATISTICS = ("value", "mean", "variance", "minimum", "maximum", "fourier")


def variable_names(channels: Sequence[str]) -> list[str]:
    """Six for each channel, one for each two, and the control: the paper's 14 for two signals.

    >>> names = variable_names(["left", "right"])
    >>> len(names), names[-3:]
    (14, ['right.fourier', 'left-right', 'white_noise'])
    """
    own = [f"{channel}.{statistic}" for statistic in _STATISTICS for channel in channels]
    return [*own, *(f"{channels[a]}-{channels[b]}" for a, b in _pairs(channels)), NOISE]


def variables(windows: Windows, ends: Sequence[int]) -> Floats:
    """(windows, ends, variables), where ``ends`` counts samples into each window."""
    span = min(_SPAN, windows.samples.shape[-1])
    recent = np.stack([windows.samples[..., max(end - span, 0) :][..., :span] for end in ends], 1)
    now = recent[..., -1]
    strongest = np.abs(np.fft.rfft(recent)[..., 1:]).max(axis=-1) / span
    first, second = _pairs(windows.channels).T
    noise = np.random.default_rng(45).normal(size=(*now.shape[:2], 1))
    own = now, recent.mean(-1), recent.var(-1), recent.min(-1), recent.max(-1), strongest
    return np.concatenate([*own, now[..., first] - now[..., second], noise], axis=-1)


@dataclass(frozen=True)
class Points:
    """Labelled points, in order of time within each recording."""

    rows: Floats
    classes: Ints
    people: Names

    @classmethod
    def of(cls, windows: Windows) -> Self:
        """Evenly through each labelled window's second half, so that no point comes twice."""
        labelled, length = windows[windows.labelled], windows.samples.shape[-1]
        ends = [length - back * length // (2 * POINTS_A_WINDOW) for back in range(POINTS_A_WINDOW)]
        rows = np.concatenate(variables(labelled, ends[::-1]))
        return cls(rows, labelled.activity.repeat(len(ends)), labelled.subject.repeat(len(ends)))

    def __getitem__(self, chosen: Ints) -> "Points":
        return Points(self.rows[chosen], self.classes[chosen], self.people[chosen])


def _pairs(channels: Sequence[str]) -> Ints:
    """Each channel of the first half with its match in the second, as left knee with right."""
    half = len(channels) // 2
    return np.column_stack([np.arange(half), np.arange(half) + half])
