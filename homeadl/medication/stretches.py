"""Stretches of time, each about something, and finding those that touch a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from operator import attrgetter
from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Stretch(Struct, Generic[T], frozen=True):
    start: int
    end: int
    about: T

    def overlap(self, start: int, end: int) -> int:
        return min(self.end, end) - max(self.start, start)


class Stretches(Generic[T]):
    """They may overlap."""

    def __init__(self, stretches: Iterable[Stretch[T]]) -> None:
        self._all = sorted(stretches, key=attrgetter("start"))
        self._reached = list(accumulate((stretch.end for stretch in self._all), max))

    def touching(self, start: int, end: int) -> list[Stretch[T]]:
        stop = bisect_right(self._all, end, key=attrgetter("start"))
        return [s for s in self._all[bisect_left(self._reached, start) : stop] if s.end >= start]
