"""Everything stored that bears on the doses of some days, made ready for the tracker."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from datetime import date, tzinfo
from operator import attrgetter

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from homeadl.events import Episode, Gap, GapCause, Sensor
from homeadl.events.activities import AWAY, MEDICINE, group_of
from homeadl.events.times import DAY, MINUTE, day_bounds
from homeadl.home.present import PRESENT
from homeadl.home.schedule import SCHEDULE, held_out_doses, with_sensor_names
from homeadl.medication import Evidence, Report, Schedule, Slot, Source, track
from homeadl.medication.doubts import (
    HABIT,
    LONGEST_SLEEP,
    LOOK_BACK,
    SHORTEST_SILENCE,
    Doubts,
    senses_people,
)
from homeadl.medication.evidence import guesses, openings
from homeadl.medication.slots import REACH
from homeadl.recognition.episodes import overlay
from homeadl.store.corrections import corrector, read_corrections
from homeadl.store.doses import (
    ClosedDose,
    read_closed,
    read_evidence,
)
from homeadl.store.events import time_before
from homeadl.store.facts import HEARTBEAT
from homeadl.store.gaps import read_gaps
from homeadl.store.sensors import Registry
from homeadl.store.signs import has_events, pick_episodes, read_signs, read_uses


def is_final(closed: ClosedDose) -> bool:
    """Until a night has passed, a silence may yet turn out to be an outage."""
    return closed.made >= closed.closes + REACH + LONGEST_SLEEP


class DoseDays:
    """All that is stored about some days, and about enough time around them.

    A ``trial`` schedule stands in for the home's own, and what was closed under that.
    """

    def __init__(
        self,
        db: Connection,
        zone: tzinfo,
        first: date,
        last: date,
        now: int,
        trial: Schedule | None = None,
    ) -> None:
        self._db, self._zone, self._days, self._now = db, zone, (first, last), now
        start = day_bounds(first, zone)[0] - LOOK_BACK
        self._end = end = min(day_bounds(last, zone)[1] + 2 * DAY, now + 1)
        self._doubts: Doubts | None = None
        self._registry = Registry(db)
        self._schedule = with_sensor_names(trial or SCHEDULE.get(db), self._registry)
        self.closed = {} if trial else read_closed(db, start - DAY, end + DAY)

        episodes = pick_episodes(db, _bears_on_doses, start - HABIT, end)
        spans = list(read_corrections(db, start, end).values())
        self._episodes = overlay(episodes, spans)
        self.sensed = self._read_openings(start, end)
        inferred = [piece for piece in guesses(episodes) if piece.time >= start]
        self.sensed += _unclosed(inferred, list(self.closed.values()))
        stored = msgspec.convert(
            read_evidence(db, start, end), list[Evidence], from_attributes=True
        )
        corrected = corrector(spans)
        self.evidence = [
            piece
            for piece in _merge(self.sensed, stored, self._registry)
            if piece.source is not Source.INFERRED or not corrected((piece.time + piece.end) // 2)
        ] + guesses(episode for episode in self._episodes if episode.corrected)

    def report(self) -> Report:
        fixed = {key: (dose.opens, dose.closes) for key, dose in self.closed.items()}
        return track(
            self._schedule,
            self._zone,
            self._days,
            self._now,
            self.evidence,
            self._doubt,
            held_out=held_out_doses(self._db),
            fixed=fixed,
        )

    def _read_openings(self, start: int, end: int) -> list[Evidence]:
        boxes = self._schedule.pillboxes_between(start, end) | self._schedule.pillboxes
        sensors = {k.id: k.sensor for k in self._registry.by_id.values() if k.sensor.name in boxes}
        return openings(read_uses(self._db, sensors, start, end), boxes) if sensors else []

    def _doubt(self, slot: Slot) -> str:
        closed = self.closed.get(slot.key)
        if closed and (closed.doubt or is_final(closed)):
            return closed.doubt
        # Slots come in order, so the events of the days that are final are never searched.
        self._doubts = self._doubts or self._read_doubts(slot.earliest)
        return self._doubts.about(slot)

    def _read_doubts(self, start: int) -> Doubts:
        db, now = self._db, self._now
        heard = _HeardInStore(db, self._registry, start - LONGEST_SLEEP, self._end)
        gaps, episodes = read_gaps(db, start, self._end), self._episodes
        beat = HEARTBEAT.get(db)
        if beat and now - beat > 3 * MINUTE:  # a stopped daemon records its gap only on return
            gaps.append(Gap(GapCause.DAEMON, max(beat, time_before(db, now + 1) or beat)))
        elif (present := PRESENT.get(db)).away:  # the last half hour has not settled
            episodes = [*episodes, Episode(AWAY, present.since, now)]
        return Doubts(now, heard, episodes, self.evidence, gaps)


class _HeardInStore:
    """Answers ``Doubts`` from the events table."""

    def __init__(self, db: Connection, registry: Registry, start: int, end: int) -> None:
        self._db, self._span = db, (start, end)
        self._by_id = {
            known.id: known.sensor
            for known in registry.by_id.values()
            if senses_people(known.sensor) and not known.ignored
        }
        self.sensors = {sensor.name: sensor for sensor in self._by_id.values()}

    def signs(self) -> Iterable[tuple[int, Sensor]]:
        signs = read_signs(self._db, self._by_id, *self._span, SHORTEST_SILENCE)
        return ((time, self._by_id[number]) for time, number in signs)

    def any_in(self, room: str, start: int, end: int) -> bool:
        ids = [number for number, sensor in self._by_id.items() if sensor.room == room]
        return has_events(self._db, ids, start, end)


def _bears_on_doses(activity: str) -> bool:
    return activity == AWAY or group_of(activity) == MEDICINE


def _unclosed(inferred: Iterable[Evidence], closed: Sequence[ClosedDose]) -> list[Evidence]:
    """The guesses that are out of the reach of every closed dose."""

    def is_open(moment: int) -> bool:
        before = bisect_right(closed, moment + REACH, key=attrgetter("opens"))
        return not before or moment > closed[before - 1].closes + REACH

    return [piece for piece in inferred if is_open(piece.time)]


def _merge(
    sensed: Iterable[Evidence], stored: Iterable[Evidence], registry: Registry
) -> Collection[Evidence]:
    """One piece for each thing that happened, under its sensor's present name."""
    pieces: dict[object, Evidence] = {}
    for piece in (*sensed, *stored):
        known = registry.by_name.get(piece.sensor) if piece.source is Source.PILLBOX else None
        name = known.sensor.name if known else piece.sensor
        key = piece.time, piece.source, name, piece.dose, piece.made
        if key not in pieces or not pieces[key].dismissed:
            pieces[key] = replace(piece, sensor=name)
    return pieces.values()
