"""A window on one day, and the one to which a moment belongs."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from datetime import date
from operator import attrgetter

from msgspec import Struct

from homeadl.events.times import DAY, EVER, HOUR, NEVER

REACH = 3 * HOUR
"""Evidence this far from a window can still belong to it."""


class Slot(Struct, frozen=True):
    """A person scheduled it at ``made``. It was in force from ``since``, and ``until`` a change."""

    day: date
    name: str
    opens: int
    closes: int
    pillboxes: tuple[str, ...] = ()
    made: int = 0
    since: int = EVER
    until: int = NEVER

    @property
    def key(self) -> str:
        """What names this dose in topics, forms and alerts."""
        return f"{self.day}/{self.name}"

    @property
    def earliest(self) -> int:
        return self.opens - REACH

    @property
    def deadline(self) -> int:
        return self.closes + REACH

    @property
    def withdrawn(self) -> bool:
        return self.until != NEVER

    def distance(self, moment: int) -> int:
        """How far a time lies outside the window."""
        return max(self.opens - moment, moment - self.closes, 0)

    def has_name_of(self, other: "Slot") -> bool:
        return self.day == other.day and self.name.casefold() == other.name.casefold()

    def overlaps(self, other: "Slot") -> bool:
        return self.opens < other.closes and other.opens < self.closes


def in_order(slots: Iterable[Slot]) -> list[Slot]:
    return sorted(slots, key=_OPENS)


def nearest(slots: Sequence[Slot], moment: int, pillbox: str | None = None) -> Slot | None:
    """The slot that evidence at this time is for. A pill box serves only its own doses.

    The schedule of that time decides, so a later change cannot hand the evidence to another dose.
    """
    first = bisect_left(slots, moment - 2 * DAY, key=_OPENS)
    around = slots[first : bisect_right(slots, moment + DAY, key=_OPENS)]
    near = [
        slot
        for slot in around
        if slot.distance(moment) <= REACH
        and moment <= slot.until
        and (pillbox is None or pillbox in slot.pillboxes)
    ]
    best = min(near, key=lambda slot: (slot.since >= moment, slot.distance(moment)), default=None)
    return best and heir(around, best)


def heir(slots: Sequence[Slot], slot: Slot) -> Slot | None:
    """A slot itself or, if it was withdrawn, the one that took over its name or its hours."""
    if not slot.withdrawn:
        return slot
    later = [other for other in slots if not other.withdrawn and other.since >= slot.until]
    heirs = [*filter(slot.has_name_of, later), *filter(slot.overlaps, later)]
    return heirs[0] if heirs else None


_OPENS = attrgetter("opens")
