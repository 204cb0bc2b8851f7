"""Why a dose may have been taken unseen. Only where there is no such doubt is one "missed"."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import Protocol

from homeadl.events import Episode, Gap, GapCause, RoomKind, Sensor, SensorKind
from homeadl.events.activities import AWAY, spoken
from homeadl.events.times import DAY, EVER, HOUR, MINUTE, NEVER
from homeadl.medication.evidence import Evidence, Source, guesses
from homeadl.medication.slots import Slot
from homeadl.medication.stretches import Stretch, Stretches

SHORTEST_GAP = MINUTE
SHORTEST_OUTING = 30 * MINUTE
SHORTEST_SILENCE = 2 * HOUR
LONGEST_SLEEP = 12 * HOUR
LOOK_BACK = 3 * DAY
"""How long an opening vouches for a pill box."""
HABIT = 28 * DAY
"""How long an episode tells where medicine is taken."""

_UNHEARD = {
    GapCause.DAEMON: "homeadl was not running",
    GapCause.BROKER: "the MQTT broker was not reached",
}


def senses_people(sensor: Sensor) -> bool:
    """A thermometer goes on reporting while every motion sensor is dead."""
    return sensor.kind is not SensorKind.AMBIENT


class Heard(Protocol):
    """What the sensors that sense people have sent."""

    @property
    def sensors(self) -> Mapping[str, Sensor]: ...

    def signs(self) -> Iterable[tuple[int, Sensor]]:
        """Events in time order. They may be thinned, but not on either side of a long silence."""

    def any_in(self, room: str, start: int, end: int) -> bool:
        """Whether a room had an event in that time."""


class Doubts:
    """What is known, at ``now``, of the times when the home was not seen.

    ``episodes`` should reach ``HABIT`` back from the first dose, and ``evidence`` ``LOOK_BACK``.
    """

    def __init__(
        self,
        now: int,
        heard: Heard,
        episodes: Sequence[Episode],
        evidence: Iterable[Evidence],
        gaps: Iterable[Gap] = (),
    ) -> None:
        self._now, self._heard = now, heard
        self._silences = Stretches(_silences(heard.signs(), now))
        self._outings = Stretches(
            Stretch(e.start, min(e.end, now), False) for e in episodes if e.activity == AWAY
        )
        self._rooms = Stretches(Stretch(p.time, p.time, p.sensor) for p in guesses(episodes))
        self._openings = Stretches(
            Stretch(piece.time, piece.time, piece.sensor)
            for piece in evidence
            if piece.source is Source.PILLBOX and piece.time <= now
        )
        self._gaps = Stretches(Stretch(g.start, min(g.end or NEVER, now), g) for g in gaps)

    def about(self, slot: Slot) -> str:
        """The reason to doubt that we would have seen this dose, or "" if there is none."""
        if slot.pillboxes:
            return self._gap(slot, ()) or self._absence(slot) or self._pillbox(slot)
        rooms = self._usual_rooms(slot)
        return self._gap(slot, rooms) or self._absence(slot) or self._room(slot, rooms)

    def _usual_rooms(self, slot: Slot) -> list[str]:
        """Where medicine has been taken at this time of day, the most usual first."""
        rooms = Counter(
            taken.about
            for taken in self._rooms.touching(slot.earliest - HABIT, slot.earliest)
            if taken.about and (taken.start - slot.earliest) % DAY <= slot.deadline - slot.earliest
        )
        return [room for room, _ in rooms.most_common()]

    def _gap(self, slot: Slot, rooms: Sequence[str]) -> str:
        unheard: dict[str, int] = {}
        for stretch in self._gaps.touching(slot.earliest, slot.deadline):
            gap = stretch.about
            if gap.cause is not GapCause.SENSOR or self._matters(gap.subject, slot, rooms):
                why = _UNHEARD.get(gap.cause) or f"{gap.subject or 'a source'} was not heard"
                unheard[why] = unheard.get(why, 0) + stretch.overlap(slot.earliest, slot.deadline)
        longest = max(unheard, key=unheard.__getitem__, default="")
        return longest if sum(unheard.values()) >= SHORTEST_GAP else ""

    def _matters(self, name: str, slot: Slot, rooms: Sequence[str]) -> bool:
        if slot.pillboxes:
            return name in slot.pillboxes
        sensor = self._heard.sensors.get(name)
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

    def _pillbox(self, slot: Slot) -> str:
        """A dead battery looks like a box that nobody opens, and only an opening rules it out."""
        lately = self._openings.touching(slot.deadline - LOOK_BACK, slot.deadline)
        opened = [opening.start for opening in lately if opening.about in slot.pillboxes]
        if not opened:
            return f"the pill box has reported no opening for {LOOK_BACK // DAY} days"
        if any(not slot.distance(time) for time in opened):
            return "the pill box was opened in the window, but that counted as something else"
        return ""

    def _room(self, slot: Slot, rooms: Sequence[str]) -> str:
        over = rooms and self._now >= slot.deadline
        if over and not self._heard.any_in(rooms[0], slot.earliest, slot.deadline):
            return f"no sensor was heard where it is usually taken ({spoken(rooms[0])})"
        return ""


def _silences(signs: Iterable[tuple[int, Sensor]], now: int) -> Iterator[Stretch[bool]]:
    """Each long silence, and whether it began in a bedroom."""
    nobody = Sensor("")
    heard = chain([(EVER, nobody)], (sign for sign in signs if sign[0] <= now), [(now, nobody)])
    for (start, sensor), (end, _) in pairwise(heard):
        if end - start > SHORTEST_SILENCE:
            in_bed = sensor.room_kind is RoomKind.BEDROOM or sensor.kind is SensorKind.BED
            yield Stretch(start, end, in_bed)


def _hides(stretch: Stretch[bool], slot: Slot) -> bool:
    """Sleep must fill the window; any other absence half of it, or its last moment."""
    hidden, length = stretch.overlap(slot.opens, slot.closes), slot.closes - slot.opens
    if stretch.about:
        return hidden == length
    return 2 * hidden >= length or stretch.start < slot.closes <= stretch.end
