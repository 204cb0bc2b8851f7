"""A home's events in 16 bytes each, so that years of them fit in a small machine's memory."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from homeadl.events import Event, Sensor, SensorKind
from homeadl.recognition import features
from homeadl.recognition.arrays import Bools, Ints, Table
from homeadl.recognition.stream import Encoder, is_active

UNLABELLED = -1

_EVENTS_AT_ONCE = 100_000
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Record:
    """For each event that tells of a person: its time, and its place in each of two lists."""

    zone: tzinfo
    times: Ints
    change: NDArray[np.int32]
    changes: list[tuple[Sensor, str]]
    label: NDArray[np.int32]
    labels: list[str]

    @classmethod
    def of(cls, events: Iterable[Event], zone: tzinfo) -> Self:
        """Read ``events`` once."""
        changes: dict[tuple[Sensor, str], int] = {}
        labels: dict[str | None, int] = {None: UNLABELLED}
        times, change, label = array("q"), array("i"), array("i")
        for event in events:
            if event.sensor.kind is not SensorKind.AMBIENT:
                key = (event.sensor, "ON" if is_active(event.value) else "OFF")
                times.append(event.time)
                change.append(changes.setdefault(key, len(changes)))
                label.append(labels.setdefault(event.label, len(labels) - 1))
        names = [name for name in labels if name is not None]
        return cls(
            zone, np.asarray(times), np.asarray(change), [*changes], np.asarray(label), names
        )

    @property
    def labelled(self) -> Bools:
        """Which events have a label."""
        labelled: Bools = self.label != UNLABELLED
        return labelled

    @property
    def firsts(self) -> Bools:
        """Which events begin a labelled span."""
        firsts: Bools = np.diff(self.label, prepend=UNLABELLED) != 0
        return firsts & self.labelled

    def hiding(self, rows: Bools) -> Self:
        """The same events, without the labels of ``rows``."""
        return replace(self, label=np.where(rows, np.int32(UNLABELLED), self.label))

    def keeping(self, rows: Bools) -> Self:
        """Those events alone."""
        return replace(
            self, times=self.times[rows], change=self.change[rows], label=self.label[rows]
        )

    def sensors(self, rows: Bools) -> list[tuple[Sensor, int]]:
        """The sensors of ``rows``, once for each value, with their numbers of events."""
        counts = np.bincount(self.change[rows], minlength=len(self.changes)).tolist()
        return [(sensor, n) for (sensor, _), n in zip(self.changes, counts, strict=True) if n]

    def fired_by(self, names: set[str]) -> Bools:
        """Which events are from one of those sensors."""
        return np.array([sensor.name in names for sensor, _ in self.changes], bool)[self.change]

    def spans(self) -> Ints:
        """The first time, last time and number of events of each unbroken labelled stretch."""
        edges = np.flatnonzero(np.diff(self.labelled, prepend=False, append=False))
        starts, stops = edges[::2], edges[1::2]
        return np.stack((self.times[starts], self.times[stops - 1], stops - starts), axis=1)

    def digest(self) -> int:
        """A number that changes when a label does, or what is said of a labelled sensor."""
        labelled = self.labelled
        names = np.array([crc32(name.encode()) for name in self.labels], dtype=np.int64)
        sensors = np.array([crc32(repr(one).encode()) for one in self.changes], dtype=np.int64)
        told = (self.times[labelled], names[self.label[labelled]], sensors[self.change[labelled]])
        return crc32(np.array(told).tobytes())

    def stretches(self, rows: Ints) -> Iterator[tuple[list[Event], Ints]]:
        """Unlabelled events with all that ``rows`` can see, and those rows' places among them."""
        for some in np.split(rows, np.flatnonzero(np.diff(rows // _EVENTS_AT_ONCE)) + 1):
            if len(some):
                start = max(some[0] - features.MOST_BEHIND, 0)
                seen = slice(start, some[-1] + features.MOST_AHEAD + 1)
                pairs = zip(self.times[seen].tolist(), self.change[seen].tolist(), strict=True)
                yield [Event(time, *self.changes[change]) for time, change in pairs], some - start

    def tables(
        self, rows: Ints, sensors: tuple[str, ...], describe: Callable[[Ints, Ints], Table]
    ) -> Iterator[Table]:
        """``describe(stream, rows)``, a piece at a time."""
        for events, places in self.stretches(rows):
            stream = np.ascontiguousarray(Encoder(sensors, self.zone).encode(events)[0])
            for at in range(0, len(places), _ROWS_AT_ONCE):
                yield describe(stream, places[at : at + _ROWS_AT_ONCE])
