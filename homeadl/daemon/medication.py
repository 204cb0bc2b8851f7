"""Watches the doses: raises alerts by the clock, and keeps their retained topics true."""

from collections.abc import Iterator
from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace

from homeadl.daemon.dose_commands import COMMANDS, obey
from homeadl.daemon.dose_entities import alert_payload, components, show_doses
from homeadl.daemon.turn import Message, Part, Turn
from homeadl.events import Gap, GapCause
from homeadl.events.times import DAY, HOUR, MINUTE, day_bounds, day_of
from homeadl.home.doses import record_doses
from homeadl.home.schedule import HELD_OUT, read_schedule
from homeadl.medication import Report
from homeadl.medication.alerts import LEAP, due_alerts
from homeadl.medication.doubts import SHORTEST_GAP
from homeadl.medication.evidence import CLOCK_SET, TOGETHER, guesses, openings
from homeadl.medication.tracker import HeldOut
from homeadl.store.doses import add_alert, alert_ids, forget_future, keep_evidence
from homeadl.store.facts import Fact
from homeadl.store.gaps import add_gap

DAYS_BACK, DAYS_AHEAD = 2, 7
LONGEST_REST = {"wall": 5 * MINUTE, "events": 4 * HOUR}


class _Watch(Struct, frozen=True):
    """When the doses were last looked at, and a leap of the clock that may yet be taken back."""

    seen: int = 0
    leapt_to: int | None = None


_WATCH = Fact("dose_watch", _Watch, _Watch())


class Medication(Part):
    """Looks at the doses only when something happens or falls due; other turns cost nothing."""

    def __init__(self, turn: Turn) -> None:
        self.topics = tuple(turn.topic(f"medication/{command}") for command in COMMANDS)
        self._watch = _WATCH.get(turn.db)
        self._listened = self._watch.seen
        self._was_caught_up = False
        self._opened: dict[str, int] = {}
        self._wake = 0
        self._ahead = 0  # the time of evidence from a clock that is a little ahead of ours
        self.reload(turn)

    def reload(self, turn: Turn) -> None:
        self._schedule = read_schedule(turn.db, turn.sensors)
        self._pillboxes = self._schedule.pillboxes
        self._sensor_count = len(turn.sensors.by_name)
        self._components = components(turn, self._schedule)
        self._stale = True
        scores = turn.model.scores
        held_out = HeldOut(scores.get("doses_said", 0), scores.get("doses_right", 0))
        if held_out != HELD_OUT.get(turn.db):
            HELD_OUT.set(turn.db, held_out)

    def receive(self, turn: Turn, message: Message) -> None:
        if not message.retained:  # or else it would confirm a dose at every start
            on_wall = turn.settings.clock == "wall"
            queued = on_wall and not (self._was_caught_up and turn.caught_up)
            self._ahead = obey(turn, message, self._listened if queued else turn.now)
            self._stale = True

    def advance(self, turn: Turn) -> None:
        if self._pillboxes and len(turn.sensors.by_name) != self._sensor_count:
            self.reload(turn)  # a pill box may have been heard for the first time
        turn.components |= self._components
        self._was_caught_up = turn.caught_up and turn.connected
        if not self._schedule.plans or turn.now < CLOCK_SET:
            return
        self._notice(turn)
        if not turn.caught_up:
            return
        if turn.connected:
            self._listened = turn.now
        if turn.settings.clock == "events":
            # However a replay is cut into batches, each window's end is seen as it passes.
            for event in turn.fresh:
                if max(CLOCK_SET, self._wake) <= event.time < turn.now:
                    self._look(turn, event.time)
                    self._stale = True
        if self._stale or not self._watch.seen <= turn.now < self._wake:
            show_doses(turn, self._schedule, self._look(turn, turn.now))

    def _notice(self, turn: Turn) -> None:
        opened = openings(turn.fresh, self._pillboxes)
        self._stale |= bool(guesses(turn.episodes))
        for piece in opened:  # a box that chatters is looked at once a minute
            if not 0 <= piece.time - self._opened.get(piece.sensor, 0) < MINUTE:
                self._opened[piece.sensor], self._stale = piece.time, True
        if turn.settings.clock == "events":
            return
        for piece in opened:
            if not CLOCK_SET < piece.time < turn.now + TOGETHER:
                # Wrongly dated, it must not count when its date comes; nor was the box unopened.
                keep_evidence(turn.db, [replace(piece, dismissed=True)], "dismissed")
                blind = turn.now - SHORTEST_GAP, turn.now
                add_gap(turn.db, Gap(GapCause.SENSOR, *blind, piece.sensor))
            elif piece.time > turn.now:
                self._ahead = piece.time

    def _look(self, turn: Turn, now: int) -> Report:
        db, today, seen = turn.db, day_of(now, turn.zone), self._watch.seen
        self._follow_clock(turn, now)
        first, last = today - timedelta(DAYS_BACK), today + timedelta(DAYS_AHEAD)
        report = record_doses(db, turn.zone, first, last, now)
        raised = alert_ids(db, now - (DAYS_BACK + 2) * DAY)
        for alert in due_alerts(report, self._schedule, turn.zone, seen, now, raised):
            if add_alert(db, alert):
                turn.deliver(turn.topic("medication/alert"), alert_payload(alert, turn.zone))
        self._stale = False
        self._wake = min(moment for moment in self._moments(turn, report, now) if moment > now)
        return report

    def _moments(self, turn: Turn, report: Report, now: int) -> Iterator[int]:
        """The times at which something may change although nothing happens."""
        yield now + LONGEST_REST[turn.settings.clock]
        yield day_bounds(day_of(now, turn.zone), turn.zone)[1]
        yield self._ahead
        for dose in report.doses:
            yield from (dose.slot.opens, dose.slot.closes, dose.slot.deadline)

    def _follow_clock(self, turn: Turn, now: int) -> None:
        """If the clock leaps and comes back, those days must still get their alerts in time."""
        seen, leap = self._watch.seen, self._watch.leapt_to
        if leap and now < leap - DAY:
            forget_future(turn.db, leap)
        if leap and abs(now - leap) > DAY:
            leap = None
        if seen and now - seen >= LEAP:
            leap = now
        self._watch = _Watch(now, leap)
        _WATCH.set(turn.db, self._watch)
