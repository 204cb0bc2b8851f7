"""The home's doses. The daemon, the commands and the web page all get their statuses here.

A status is worked out afresh from evidence each time, so a late pill box event or an undo needs
no special case. What the model said is another matter, as a newer model may say otherwise: once
the daemon has closed a dose, only the guesses and the doubt that it kept are used.
"""

from datetime import date, timedelta, tzinfo

import msgspec
from sqlalchemy import Connection

from homeadl.events import Episode
from homeadl.events.activities import MEDICINE
from homeadl.events.times import DAY, HOUR, day_of
from homeadl.home.dose_days import DoseDays, is_final
from homeadl.medication import Report, Schedule, Slot, Source
from homeadl.medication.alerts import Alert
from homeadl.medication.doubts import LONGEST_SLEEP
from homeadl.medication.evidence import guesses
from homeadl.medication.suggestions import Suggestion, suggest
from homeadl.store.doses import ClosedDose, close_doses, keep_evidence, read_alerts
from homeadl.store.episodes import newest_mark
from homeadl.store.events import time_before
from homeadl.store.signs import labelled_times

CLOSING = HOUR
"""By this long after a dose's deadline, its last episodes have settled."""
HABIT_DAYS = 56


def read_doses(
    db: Connection, zone: tzinfo, first: date, last: date, now: int, trial: Schedule | None = None
) -> Report:
    """The doses of these days, both included, at ``now``: the home's own, or those of a trial."""
    return DoseDays(db, zone, first, last, now, trial).report()


def record_doses(db: Connection, zone: tzinfo, first: date, last: date, now: int) -> Report:
    """Read the doses, and keep what people are being told of them. Only the daemon does this."""
    days = DoseDays(db, zone, first, last, now)
    keep_evidence(db, days.sensed)
    report = days.report()
    if newest_mark(db) is None:  # or else a backlog is still being labelled
        closing = [
            ClosedDose(dose.slot.key, dose.slot.opens, dose.slot.closes, dose.doubt, now)
            for dose in report.doses
            if _needs_closing(dose.slot, days.closed.get(dose.slot.key), now)
        ]
        close_doses(db, closing)
    return report


def recent_alerts(db: Connection, limit: int = 20) -> list[Alert]:
    """The latest alerts, newest first."""
    return msgspec.convert(read_alerts(db, limit), list[Alert], from_attributes=True)


def suggest_windows(db: Connection, zone: tzinfo, now: int) -> list[Suggestion]:
    """Windows that suit the last eight weeks: by direct evidence, labels, or else by guesses."""
    latest = time_before(db, now + 1) or now
    last = day_of(latest, zone)
    labelled = labelled_times(db, MEDICINE, latest - HABIT_DAYS * DAY, latest + 1)
    days = DoseDays(db, zone, last - timedelta(HABIT_DAYS), last, now)
    standing = [piece for piece in days.evidence if piece.timed and not piece.dismissed]
    direct = [piece.time for piece in standing if piece.source is not Source.INFERRED]
    told = guesses(Episode(MEDICINE, time, time) for time in labelled)
    return (
        suggest(direct, zone)
        or suggest((piece.time for piece in told), zone)
        or suggest((piece.time for piece in standing), zone)
    )


def _needs_closing(slot: Slot, closed: ClosedDose | None, now: int) -> bool:
    if closed is None:  # nobody was told of a dose that was scheduled afterwards
        return slot.made <= slot.deadline and now >= slot.deadline + CLOSING
    return not is_final(closed) and now >= slot.deadline + LONGEST_SLEEP
