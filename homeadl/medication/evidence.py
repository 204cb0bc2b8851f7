"""Evidence that a dose was taken, and the dose to which each piece belongs."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from homeadl.events import Episode, Event
from homeadl.events.activities import MEDICINE, group_of
from homeadl.events.sensors import ACTIVE_VALUES
from homeadl.events.times import DAY, MINUTE
from homeadl.medication.slots import Slot, heir, nearest

TOGETHER = 15 * MINUTE
"""Evidence this close is one intake."""
CLOCK_SET = 30 * 365 * DAY
"""A time before the year 2000 comes from a clock that was never set."""
NO_DOSE = "-"
"""The ``dose`` of a confirmation that must not count for any."""


class Source(StrEnum):
    """Where evidence comes from, strongest first. All but ``INFERRED`` is direct."""

    CONFIRMED = "confirmed"
    PILLBOX = "pillbox"
    INFERRED = "inferred"


class Evidence(Struct, frozen=True):
    """One confirmation, opening or episode. ``sensor`` is the pill box, or the episode's room.

    A confirmation was ``made`` at some time and may name its ``dose`` by key. One that comes long
    afterwards is not ``timed``: it says that the dose was taken, but not when.
    """

    source: Source
    time: int
    end: int
    sensor: str = ""
    dose: str = ""
    made: int = 0
    timed: bool = True
    dismissed: bool = False


class Intake(Struct, frozen=True):
    """One apparent taking of medicine. Its direct evidence comes first, in time order."""

    evidence: tuple[Evidence, ...]

    @property
    def id(self) -> str:
        return str(self.time)

    @property
    def time(self) -> int:
        return self.evidence[0].time

    @property
    def timed(self) -> bool:
        return self.evidence[0].timed

    @property
    def source(self) -> Source:
        return next(source for source in Source if self.has(source))

    @property
    def dismissed(self) -> bool:
        """It was undone, or was a refill."""
        return self.evidence[0].dismissed

    @property
    def counts(self) -> bool:
        """It is direct, and stands."""
        return self.evidence[0].source is not Source.INFERRED and not self.dismissed

    def has(self, source: Source) -> bool:
        return any(piece.source is source for piece in self.evidence)


def openings(events: Iterable[Event], pillboxes: Collection[str]) -> list[Evidence]:
    """Each time that a pill box was opened or lifted. Closing it, however late, adds nothing."""
    return [
        Evidence(Source.PILLBOX, event.time, event.time, event.sensor.name)
        for event in events
        if event.sensor.name in pillboxes and event.value in ACTIVE_VALUES
    ]


def guesses(episodes: Iterable[Episode]) -> list[Evidence]:
    """The episodes that look like taking medicine."""
    return [
        Evidence(Source.INFERRED, episode.start, episode.end, episode.room)
        for episode in episodes
        if group_of(episode.activity) == MEDICINE
    ]


def gather(evidence: Iterable[Evidence], slots: Sequence[Slot]) -> dict[Slot | None, list[Intake]]:
    """The intakes of each slot, and under None those of no slot, whatever the evidence's order.

    Direct evidence is grouped before any guess is looked at, so that a guess can neither join two
    intakes nor move one to another dose.
    """
    ordered = _spread_refills(sorted(set(evidence), key=_order))
    direct = [piece for piece in ordered if piece.source is not Source.INFERRED]
    standing = _group([piece for piece in direct if not piece.dismissed], slots)
    alone = list(_join_guesses(standing, (p for p in ordered if p.source is Source.INFERRED)))
    dismissed = _group([piece for piece in direct if piece.dismissed], slots)
    intakes: dict[Slot | None, list[Intake]] = defaultdict(list)
    for group in sorted(standing + _group(alone, slots) + dismissed, key=_START):
        intakes[group.slot].append(Intake(tuple(group.pieces)))
    return intakes


class _Group(Struct):
    slot: Slot | None
    start: int
    end: int
    pieces: list[Evidence]


_START = attrgetter("start")


def _order(piece: Evidence) -> tuple[object, ...]:
    return not piece.timed, piece.time, not piece.dose, piece.sensor, piece.made, piece.end


def _spread_refills(ordered: list[Evidence]) -> list[Evidence]:
    """A refill may be marked while it goes on: the openings that follow closely belong to it."""
    refilled: dict[str, int] = {}
    for at, piece in enumerate(ordered):
        if piece.source is Source.PILLBOX:
            last = refilled.get(piece.sensor)
            if piece.dismissed or (last is not None and piece.time - last <= TOGETHER):
                refilled[piece.sensor] = piece.time
                ordered[at] = replace(piece, dismissed=True)
    return ordered


def _group(ordered: list[Evidence], slots: Sequence[Slot]) -> list[_Group]:
    by_key = {slot.key: heir(slots, slot) for slot in sorted(slots, key=attrgetter("until"))}
    groups: list[_Group] = []
    latest: dict[Slot | None, _Group] = {}
    for piece in ordered:
        pillbox = piece.sensor if piece.source is Source.PILLBOX else None
        slot = by_key.get(piece.dose) if piece.dose else nearest(slots, piece.time, pillbox)
        group = latest.get(slot)
        if piece.dose and slot and group:
            # "This dose was taken" vouches for what is known already; it is no second dose.
            group.pieces.append(piece)
            continue
        if not (group and piece.timed and piece.time - group.end <= TOGETHER):
            group = groups[-1] if groups and _runs_on(groups[-1], piece) else None
        if group:
            group.pieces.append(piece)
            group.end = max(group.end, piece.end)
        else:
            latest[slot] = _Group(slot, piece.time, piece.end, [piece])
            groups.append(latest[slot])
    return groups


def _runs_on(group: _Group, piece: Evidence) -> bool:
    """One intake that straddles the border between two doses must not confirm both."""
    if piece.dose or group.slot is None or piece.time - group.end > TOGETHER:
        return False
    return piece.source is not Source.PILLBOX or piece.sensor in group.slot.pillboxes


def _join_guesses(groups: list[_Group], inferred: Iterable[Evidence]) -> Iterator[Evidence]:
    """Add each guess to the direct intake that it saw, and yield those that saw none."""
    timed = [group for group in groups if group.pieces[0].timed]
    for piece in inferred:
        before = bisect_right(timed, piece.end + TOGETHER, key=_START)
        if before and piece.time - timed[before - 1].end <= TOGETHER:
            timed[before - 1].pieces.append(piece)
        else:
            yield piece
