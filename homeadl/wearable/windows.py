"""Windows of 2.5 seconds that overlap by half, and never cross a gap or a change of person."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from homeadl.errors import InputError
from homeadl.wearable.arrays import Floats, Ints, Mask, Names
from homeadl.wearable.recordings import UNLABELLED, Dataset
from homeadl.wearable.sampling import LONGEST_PAUSE_S, low_pass, sampling_rate, stretches

WINDOW_S = 2.5
HIGHEST_RATE = 50
_BY_WINDOW = ("samples", "start", "activity", "subject", "recording", "stretch")


@dataclass(frozen=True)
class Windows:
    """Windows in order of recording, then of time. Each array has one row a window."""

    channels: tuple[str, ...]
    rate: int
    samples: Floats  # (windows, channels, samples)
    start: Floats
    activity: Ints  # UNLABELLED unless the whole window is of one activity
    subject: Names
    recording: Ints
    stretch: Ints  # the same for windows with no gap between them

    @classmethod
    def cut(cls, data: Dataset, rate: int | None = None, cut_off_hz: float | None = None) -> Self:
        """Cut every recording, at ``rate`` or else at its own, up to 50 Hz."""
        rate = rate or min(round(sampling_rate(data.recordings)), HIGHEST_RATE)
        length = round(WINDOW_S * rate)
        parts: list[tuple[Any, ...]] = []
        for number, recording in enumerate(data.recordings):
            for stretch in stretches(recording, rate, WINDOW_S - LONGEST_PAUSE_S):
                if len(stretch.time) < length:
                    continue
                values = low_pass(stretch.values, rate, cut_off_hz or rate)
                samples, time, labels = (
                    sliding_window_view(each, length, axis=0)[:: length // 2]
                    for each in (values, stretch.time, stretch.activity)
                )
                activity = np.where(np.ptp(labels, axis=1), UNLABELLED, labels[:, 0])
                who, where, which = (
                    np.full(len(time), each) for each in (recording.subject, number, len(parts))
                )
                parts.append((samples, time[:, 0], activity, who, where, which))
        if not parts:
            raise InputError(
                f"{data.name} never runs for {WINDOW_S} s without a gap; record for longer"
            )
        return cls(data.channels, rate, *map(np.concatenate, zip(*parts, strict=True)))

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Mask | Ints | slice) -> Self:
        return replace(self, **{name: getattr(self, name)[rows] for name in _BY_WINDOW})

    @property
    def end(self) -> Floats:
        """When each window is over."""
        return self.start + float(self.samples.shape[-1] / self.rate)

    @property
    def labelled(self) -> Mask:
        """The windows that can be trained on, or scored."""
        return self.activity > UNLABELLED


def runs(numbers: Ints) -> Iterator[slice]:
    """The runs of equal numbers, such as each recording's windows.

    >>> [(run.start, run.stop) for run in runs(np.array([4, 4, 7]))]
    [(0, 2), (2, 3)]
    """
    changes = np.flatnonzero(np.diff(numbers)) + 1
    return (slice(*edges) for edges in pairwise([0, *changes.tolist(), len(numbers)]))
