"""Which alerts are due. An alert's id follows from its dose, so it is the same after a restart."""

from collections.abc import Collection, Iterator
from datetime import tzinfo
from enum import StrEnum

from msgspec import Struct

from homeadl.events.times import DAY, MINUTE
from homeadl.medication.doses import Dose, Report, Status
from homeadl.medication.evidence import Source
from homeadl.medication.schedule import Schedule
from homeadl.medication.slots import REACH
from homeadl.medication.wording import describe_intake, message

CATCH_UP = DAY
"""After downtime, what fell due this long ago is still raised."""
LEAP = 7 * DAY
"""A longer step of the clock may well be its own error."""


class Kind(StrEnum):
    """``CONFIRMED`` withdraws a reminder, so that nobody acts on it later."""

    NOT_CONFIRMED = "not_confirmed"
    MISSED = "missed"
    CONFIRMED = "confirmed"
    REPEATED = "repeated"
    POSSIBLY_REPEATED = "possibly_repeated"
    EARLY = "early"
    UNSCHEDULED = "unscheduled"


class Alert(Struct, frozen=True):
    """``time`` is when it was raised. ``dose`` is a key; it and ``status`` may be empty."""

    id: str
    kind: Kind
    time: int
    dose: str
    status: str
    message: str


def due_alerts(
    report: Report, schedule: Schedule, zone: tzinfo, seen: int, now: int, raised: Collection[str]
) -> list[Alert]:
    """The alerts to raise at ``now``, having last looked at ``seen``.

    Only news is raised: what happened in the last three hours or since we last looked, and after
    the dose was scheduled. History, however it arrives, is older than that.
    """
    since = now - REACH
    if now - seen < LEAP:
        since = max(min(seen, since), now - CATCH_UP)
    alerts = []
    for dose in report.doses:
        slot = dose.slot
        for kind, suffix, moment in _occasions(dose, now, raised):
            if moment > since and _was_scheduled(slot.made, moment, now):
                name, text = f"{slot.key}/{kind}{suffix}", message(dose, zone, now)
                alerts.append(Alert(name, kind, now, slot.key, dose.status, text))
    made = schedule.plans[-1].made if schedule.plans else now
    strays = [
        intake
        for intake in report.unscheduled
        if intake.counts and intake.source is Source.PILLBOX and not schedule.is_paused(intake.time)
    ]
    if strays and strays[-1].time > since and _was_scheduled(made, strays[-1].time, now):
        text = f"{describe_intake(strays[-1], zone)}, when no dose was due. Please check."
        name = f"{strays[-1].id}/{Kind.UNSCHEDULED}"
        alerts.append(Alert(name, Kind.UNSCHEDULED, now, "", "", text))
    return [alert for alert in alerts if alert.id not in raised]


def _was_scheduled(made: int, moment: int, now: int) -> bool:
    """A schedule saved well after ``now`` was saved for a replay, whose past is its present."""
    return made <= moment or made > now + MINUTE


def _occasions(dose: Dose, now: int, raised: Collection[str]) -> Iterator[tuple[Kind, str, int]]:
    """Each alert that is true of a dose: its kind, the end of its id, and when it became true."""
    slot = dose.slot
    reminded, missed, withdrawn = (
        f"{slot.key}/{kind}" in raised for kind in (Kind.NOT_CONFIRMED, Kind.MISSED, Kind.CONFIRMED)
    )
    if dose.status is Status.MISSED and not missed:
        yield Kind.MISSED, "", slot.deadline
    elif dose.needs_check and not missed and not withdrawn:
        yield Kind.NOT_CONFIRMED, "", slot.closes
    if dose.needs_check and withdrawn:
        yield Kind.NOT_CONFIRMED, "/undone", now
    if dose.confirmed and (reminded or missed):
        yield Kind.CONFIRMED, "/again" * (f"{slot.key}/{Kind.NOT_CONFIRMED}/undone" in raised), now
    if dose.status is Status.REPEATED:
        yield Kind.REPEATED, f"/{len(dose.direct)}", dose.direct[-1].time
    if dose.status is Status.EARLY:
        yield Kind.EARLY, "", dose.direct[0].time
    if dose.possibly_repeated:
        yield Kind.POSSIBLY_REPEATED, "", dose.inferred[1].time
