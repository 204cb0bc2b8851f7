"""What some events of a stream can see of the events before them."""

import numpy as np

from homeadl.recognition import stream as field
from homeadl.recognition.arrays import Ints

NOTHING = 0
"""The index of a made-up event, long ago and nowhere, which stands for all that is out of sight."""


class View:
    """A look back from each of ``rows``, over at most ``reach`` ticks and ``most`` events.

    Hindsight is the same look at a mirrored stream, so every feature is written once.
    """

    def __init__(self, stream: Ints, rows: Ints, reach: int, most: int) -> None:
        clock = stream[field.CLOCK]
        oldest = np.maximum(clock.searchsorted(clock[rows] - reach), rows - most)
        start, stop = oldest[0], rows[-1] + 1
        events = np.empty((field.FIELDS, stop - start + 1), dtype=np.int64)
        events[:, 1:] = stream[:, start:stop]
        events[:, NOTHING] = -1
        events[field.CLOCK, 1:] -= clock[start] - reach
        events[field.CLOCK, NOTHING] = events[field.PRESENT, NOTHING] = 0
        self.events = events
        self.clock: Ints = events[field.CLOCK]
        self.reach = reach
        self.rows: Ints = (rows + (1 - start))[:, None]
        self.oldest: Ints = (oldest + (1 - start))[:, None]
        self.now: Ints = self.clock[self.rows]

    def seen(self, indices: Ints) -> Ints:
        """``indices`` (a row for each of the rows), with NOTHING for those out of sight."""
        return indices * (indices >= self.oldest)

    def age(self, indices: Ints) -> Ints:
        """Ticks since events that are in sight, and the whole reach for NOTHING."""
        ages: Ints = np.minimum(self.now - self.clock[indices], self.reach)
        return ages

    def since(self, ages: Ints) -> Ints:
        """The index of the first event in sight that is younger than each of ``ages``."""
        young: Ints = self.clock.searchsorted(self.now - ages, side="right")
        return np.maximum(young, self.oldest)


def mirrored(stream: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The stream from ``rows`` on with time running backwards, and those rows' places in it."""
    mirror = stream[:, rows[0] :][:, ::-1].copy()
    mirror[field.CLOCK] *= -1
    return mirror, (stream.shape[1] - 1 - rows)[::-1]
