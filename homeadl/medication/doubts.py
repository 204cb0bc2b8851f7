"""Why a dose may have been taken unseen. Only where there is no such doubt is one "missed"."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import Generic, TypeVar

from msgspec import Struct

from homeadl.events import Episode, Gap, GapCause, RoomKind, Sensor, SensorKind
from homeadl.events.activities import AWAY
from homeadl.events.times import DAY, EVER, HOUR, MINUTE, NEVER
from homeadl.medication.evidence import Evidence, Source
from homeadl.medication.slots import Slot

SHORTEST_GAP = MINUTE
SHORTEST_OUTING = 30 * MINUTE
SHORTEST_SILENCE = 2 * HOUR
LONGEST_SLEEP = 12 * HOUR
LOOK_BACK = 3 * DAY
"""How long an opening vouches for a pill box, and an episode for the room of the medicine."""

_UNHEARD = {
    GapCause.DAEMON: "homeadl was not running",
    GapCause.BROKER: "the MQTT broker was not reached",
}

T = TypeVar("T")


class _Stretch(Struct, Generic[T], frozen=True):
    start: int
    end: int
    about: T

    def overlap(self, start: int, end: int) -> int:
        return min(self.end, end) - max(self.start, start)


class _Stretches(Generic[T]):
    """Stretches of time, searched by bisection."""

    def __init__(self, stretches: Iterable[_Stretch[T]]) -> None:
        self._all = sorted(stretches, key=attrgetter("start"))
        self._reached = list(accumulate((stretch.end for stretch in self._all), max))

    def touching(self, start: int, end: int) -> list[_Stretch[T]]:
        stop = bisect_right(self._all, end, key=attrgetter("start"))
        return [s for s in self._all[bisect_left(self._reached, start) : stop] if s.end >= start]


def senses_people(sensor: Sensor) -> bool:
    """A thermometer goes on reporting while every motion sensor is dead."""
    return sensor.kind is not SensorKind.AMBIENT


class Doubts:
    """What is known, at ``now``, of the times when the home was not seen.

    ``signs`` are events in time order, as time and sensor. They may be thinned, so long as those
    on both sides of each long silence remain. ``sensors`` holds those whose gaps can matter.
    """

    def __init__(
        self,
        now: int,
        signs: Iterable[tuple[int, Sensor]],
        episodes: Iterable[Episode],
        evidence: Iterable[Evidence],
        gaps: Iterable[Gap] = (),
        sensors: Mapping[str, Sensor] | None = None,
    ) -> None:
        self._sensors = sensors or {}
        self._silences = _Stretches(_silences(signs, now))
        self._outings = _Stretches(
            _Stretch(e.start, min(e.end, now), False) for e in episodes if e.activity == AWAY
        )
        self._evidence = _Stretches(_Stretch(p.time, p.time, p) for p in evidence if p.time <= now)
        self._gaps = _Stretches(_Stretch(g.start, min(g.end or NEVER, now), g) for g in gaps)

    def about(self, slot: Slot) -> str:
        """The reason to doubt that we would have seen this dose, or "" if there is none."""
        lately = self._evidence.touching(slot.deadline - LOOK_BACK, slot.deadline)
        recent = [stretch.about for stretch in lately]
        return self._gap(slot, recent) or self._absence(slot) or _idle_pillbox(slot, recent)

    def _gap(self, slot: Slot, recent: Sequence[Evidence]) -> str:
        rooms = {piece.sensor for piece in recent if piece.source is Source.INFERRED}
        unheard: dict[str, int] = {}
        for stretch in self._gaps.touching(slot.earliest, slot.deadline):
            gap = stretch.about
            if gap.cause is not GapCause.SENSOR or self._matters(gap.subject, slot, rooms):
                why = _UNHEARD.get(gap.cause) or f"{gap.subject or 'a source'} was not heard"
                unheard[why] = unheard.get(why, 0) + stretch.overlap(slot.earliest, slot.deadline)
        longest = max(unheard, key=unheard.__getitem__, default="")
        return longest if sum(unheard.values()) >= SHORTEST_GAP else ""

    def _matters(self, name: str, slot: Slot, rooms: set[str]) -> bool:
        if slot.pillboxes:
            return name in slot.pillboxes
        sensor = self._sensors.get(name)
        return sensor is not None and (not rooms or not sensor.room or sensor.room in rooms)

    def _absence(self, slot: Slot) -> str:
        for outing in self._outings.touching(slot.opens, slot.closes):
            long = outing.end - outing.start >= SHORTEST_OUTING
            if _hides(outing, slot) and (long or outing.start <= slot.opens):
                return "the resident was out"
        for silence in self._silences.touching(slot.earliest, slot.deadline):
            outage = silence.end - silence.start > LONGEST_SLEEP
            if outage or _hides(silence, slot):
                return "no sensor was heard"
        return ""


def _silences(signs: Iterable[tuple[int, Sensor]], now: int) -> Iterator[_Stretch[bool]]:
    """Each long silence, and whether it began in a bedroom."""
    nobody = Sensor("")
    heard = chain([(EVER, nobody)], (sign for sign in signs if sign[0] <= now), [(now, nobody)])
    for (start, sensor), (end, _) in pairwise(heard):
        if end - start > SHORTEST_SILENCE:
            in_bed = sensor.room_kind is RoomKind.BEDROOM or sensor.kind is SensorKind.BED
            yield _Stretch(start, end, in_bed)


def _hides(stretch: _Stretch[bool], slot: Slot) -> bool:
    """Sleep must fill the window; any other absence half of it, or its last moment."""
    hidden, length = stretch.overlap(slot.opens, slot.closes), slot.closes - slot.opens
    if stretch.about:
        return hidden == length
    return 2 * hidden >= length or stretch.start < slot.closes <= stretch.end


def _idle_pillbox(slot: Slot, recent: Sequence[Evidence]) -> str:
    """A dead battery looks like a box that nobody opens, and only an opening rules it out."""
    opened = {piece.sensor for piece in recent if piece.source is Source.PILLBOX}
    if slot.pillboxes and opened.isdisjoint(slot.pillboxes):
        return f"the pill box has reported no opening for {LOOK_BACK // DAY} days"
    return ""
