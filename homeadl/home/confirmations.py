"""A person's word on a dose: it was taken, that was a mistake, or that was only a refill."""

from collections.abc import Iterable
from datetime import date, timedelta, tzinfo

from msgspec.structs import replace
from sqlalchemy import Connection

from homeadl.errors import InputError
from homeadl.events.times import DAY, MINUTE, day_of
from homeadl.home.doses import read_doses
from homeadl.home.schedule import read_schedule
from homeadl.medication import Dose, Evidence, Intake, Report, Slot, Source
from homeadl.medication.evidence import NO_DOSE
from homeadl.medication.slots import nearest
from homeadl.medication.wording import clock
from homeadl.store.doses import keep_evidence


def confirm(
    db: Connection, zone: tzinfo, now: int, key: str | None = None, at: int | None = None
) -> Evidence:
    """Record that a dose was taken: the one with ``key``, or else the nearest to the time.

    The time is ``at``, or else now. Hours after its window, now would be no time for a dose to
    have been taken, and it is confirmed without one. The same call twice changes nothing.
    """
    if at is not None and at > now + MINUTE:
        raise InputError(f"{clock(at, zone)} is still to come; confirm a dose once it is taken")
    time = now if at is None else min(at, now)
    piece = Evidence(Source.CONFIRMED, time, time, dose=key or "", made=now, timed=key != NO_DOSE)
    if key and piece.timed:
        slot = find_dose(db, zone, time, key).slot
        if now < slot.earliest:
            raise InputError(f"{slot.key} is not due for over three hours; is that the right day?")
        if at is None and now > slot.deadline:
            piece = replace(piece, time=slot.closes, end=slot.closes, timed=False)
        elif not slot.earliest <= time <= slot.deadline:
            raise InputError(
                f"{clock(time, zone)} is over three hours from that dose's window; "
                "confirm it without a time"
            )
        piece = replace(piece, dose=slot.key)
    keep_evidence(db, [piece])
    return piece


def find_dose(db: Connection, zone: tzinfo, now: int, key: str) -> Dose:
    """The dose with a key, or with a bare name the one that is within three hours of now."""
    day_text, _, name = key.rpartition("/")
    try:
        day = date.fromisoformat(day_text) if day_text else day_of(now, zone)
        doses = _around(db, zone, day, now).doses
    except (ValueError, OverflowError):
        raise InputError(f"{day_text[:30]!r} is no date; write it as 2024-03-05") from None
    named = {dose.slot: dose for dose in doses if dose.slot.name.casefold() == name.casefold()}
    slot = next((s for s in named if s.day == day), None) if day_text else nearest([*named], now)
    if slot:
        return named[slot]
    if named and not day_text:
        raise InputError(
            f"no {name} dose is within three hours of {clock(now, zone)}; give its day (--date)"
        )
    raise InputError(f"no dose called {name[:50]!r} is due on {day}; see 'homeadl meds schedule'")


def slot_near(db: Connection, zone: tzinfo, moment: int) -> Slot | None:
    """The dose for which a confirmation at this time would count."""
    day = day_of(moment, zone)
    return nearest(read_schedule(db).slots(zone, day - timedelta(2), day + timedelta(1)), moment)


def dismiss(
    db: Connection, zone: tzinfo, now: int, intake_id: str, source: Source, dismissed: bool = True
) -> None:
    """Undo an intake's confirmations or call its openings a refill; or take that back."""
    try:
        intakes = _around(db, zone, day_of(int(intake_id), zone), now).intakes
    except (ValueError, OverflowError):
        intakes = []
    chosen = [intake for intake in intakes if intake.id == intake_id and intake.has(source)]
    if not chosen or source is Source.INFERRED:
        raise InputError("that record has changed meanwhile; look at the doses again")
    _mark(db, chosen, source, now, dismissed)


def dismiss_latest(
    db: Connection, zone: tzinfo, now: int, source: Source, key: str | None = None
) -> Intake:
    """Dismiss the last confirmation or opening of the past day, or that of the dose with ``key``.

    The last one stays the last once it is dismissed, so asking twice reaches no further back.
    """
    if key:
        intakes, since = list(find_dose(db, zone, now, key).intakes), None
    else:
        # A confirmation made now may be for a dose of weeks ago.
        today, since = day_of(now, zone), now - DAY
        intakes = read_doses(db, zone, today - timedelta(31), today + timedelta(1), now).intakes
    known = [
        (known_at, intake)
        for intake in intakes
        for piece in intake.evidence
        if piece.source is source
        and (known_at := piece.made or piece.time) <= now
        and (since is None or known_at > since)
    ]
    if not known:
        what = "confirmation" if source is Source.CONFIRMED else "opening of a pill box"
        where = "for that dose" if key else "in the last 24 hours"
        raise InputError(f"there is no {what} {where}; 'homeadl meds' shows what there is")
    _, latest = max(known, key=lambda pair: pair[0])
    _mark(db, [latest], source, now, dismissed=True)
    return latest


def _around(db: Connection, zone: tzinfo, day: date, now: int) -> Report:
    return read_doses(db, zone, day - timedelta(2), day + timedelta(1), now)


def _mark(
    db: Connection, intakes: Iterable[Intake], source: Source, now: int, dismissed: bool
) -> None:
    pieces = [p for i in intakes for p in i.evidence if p.source is source and p.made <= now]
    keep_evidence(db, [replace(piece, dismissed=dismissed) for piece in pieces], "dismissed")
