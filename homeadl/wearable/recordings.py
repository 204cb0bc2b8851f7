"""What the readers give: recordings of people, and data sets of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from homeadl.errors import InputError
from homeadl.wearable.arrays import Floats, Ints

UNLABELLED = -1


@dataclass(frozen=True)
class Recording:
    """One wearing of the sensors. Time, in seconds, rises; it may be uneven and have gaps."""

    subject: str
    time: Floats
    values: Floats  # (samples, channels)
    activity: Ints  # for each sample, a place in the data set's activities, or UNLABELLED


@dataclass(frozen=True)
class Dataset:
    """Recordings with the same channels. ``test_subjects`` is the publisher's split, if any."""

    name: str
    channels: tuple[str, ...]
    activities: tuple[str, ...]
    recordings: Sequence[Recording]
    test_subjects: tuple[str, ...] = ()

    @property
    def subjects(self) -> list[str]:
        """The people, with 2 before 10."""
        return sorted({r.subject for r in self.recordings}, key=lambda name: (len(name), name))

    def with_channels(self, channels: Sequence[str]) -> Self:
        """Only these channels, in this order."""
        columns = [self.channels.index(name) for name in channels]
        recordings = [replace(r, values=r.values[:, columns]) for r in self.recordings]
        return replace(self, channels=tuple(channels), recordings=recordings)

    def narrowed(self, channels: Sequence[str] = (), activities: Sequence[str] = ()) -> Self:
        """Keep the channels that are, or begin with, these names, and these activities' labels."""
        kept = np.array(self._matching("activity", self.activities, activities))
        number = np.full(len(self.activities) + 1, UNLABELLED)  # UNLABELLED indexes the spare
        number[[self.activities.index(name) for name in kept]] = np.arange(len(kept))
        recordings = [replace(r, activity=number[r.activity]) for r in self.recordings]
        relabelled = replace(self, activities=tuple(kept.tolist()), recordings=recordings)
        return relabelled.with_channels(self._matching("channel", self.channels, channels))

    def without(self, subjects: Sequence[str]) -> Self:
        """Leave these people out."""
        left_out = self._matching("subject", self.subjects, subjects) if subjects else []
        if len(left_out) == len(self.subjects):
            raise InputError("that leaves nobody to train on; name fewer people")
        return replace(self, recordings=[r for r in self.recordings if r.subject not in left_out])

    def _matching(self, kind: str, names: Sequence[str], wanted: Sequence[str]) -> list[str]:
        found: set[str] = set()
        for word in wanted:
            matches = {name for name in names if name.casefold() == word.casefold()}
            if kind == "channel":
                matches |= {name for name in names if name.startswith(f"{word.casefold()}_")}
            if not matches:
                raise InputError(f"{self.name} has no {kind} {word!r}; it has {', '.join(names)}")
            found |= matches
        return [name for name in names if name in found or not wanted]
