"""Medication: a calendar of doses, the evidence for each, and confirming one."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from homeadl.events.times import day_of, from_datetime
from homeadl.home.confirmations import confirm, dismiss, find_dose
from homeadl.home.doses import read_doses, recent_alerts, suggest_windows
from homeadl.home.schedule import held_out_doses, read_schedule
from homeadl.medication import Dose, Slot, Source, parse_clock
from homeadl.web import forms
from homeadl.web.axis import monday_of
from homeadl.web.dose_times import dose_times
from homeadl.web.statuses import looks_among
from homeadl.web.visit import changing, site, tell, visit

WEEKS_SHOWN = 4
ALERTS_SHOWN = 5

pages = Blueprint("medication", __name__, url_prefix="/medication")


@pages.get("")
def show() -> ResponseReturnValue:
    here = visit()
    schedule = read_schedule(here.db)
    last = min(forms.optional("until", forms.day, here.today), here.today)
    first = monday_of(last) - timedelta(weeks=WEEKS_SHOWN - 1)
    days = [first + timedelta(days=n) for n in range(7 * WEEKS_SHOWN)]
    began = day_of(schedule.since or here.now, here.zone)
    report = read_doses(here.db, here.zone, first, min(days[-1], here.today), here.now)
    by_day: dict[date, list[Dose]] = defaultdict(list)
    for dose in report.doses:
        by_day[dose.slot.day].append(dose)
    return render_template(
        "medication.html",
        schedule=schedule,
        pause=schedule.pause_at(here.now),
        record=held_out_doses(here.db),
        suggestions=[] if schedule.windows else suggest_windows(here.db, here.zone, here.now),
        doses=doses_to_watch(here.today),
        days=[day for day in days if day >= min(monday_of(began), days[-7])],
        before=began < first and first - timedelta(days=1),
        after=days[-1] < here.today and days[-1] + timedelta(weeks=WEEKS_SHOWN),
        by_day=by_day,
        unscheduled={day_of(i.time, here.zone) for i in report.unscheduled if i.counts},
        looks=looks_among(report.doses),
        plots=dose_times(report.doses, here.zone),
        weeks=[week for week in report.weeks() if week.doses],
        alerts=recent_alerts(here.db, ALERTS_SHOWN),
    )


@pages.get("/day")
def evidence() -> ResponseReturnValue:
    """One day's doses, with what is known of each."""
    here = visit()
    day = forms.field("day", forms.day)
    report = read_doses(here.db, here.zone, day, day, here.now)
    return render_template("medication/evidence.html", day=day, report=report)


@pages.post("/confirm")
def taken() -> ResponseReturnValue:
    here = visit()
    slot = find_dose(here.db, here.zone, here.now, forms.field("dose", str)).slot
    key, at = slot.key, _nearest_to(slot, forms.optional("at", parse_clock, None))
    with changing() as db:
        said = confirm(db, here.zone, here.now, key, at)
        for intake in find_dose(db, here.zone, here.now, key).intakes:
            # On the events clock "now" stands still, and this may be what was just undone.
            if replace(said, dismissed=True) in intake.evidence:
                dismiss(db, here.zone, here.now, intake.id, Source.CONFIRMED, dismissed=False)
    with site().store.reading() as db:
        dose = find_dose(db, here.zone, here.now, key)
    day, undo = dose.slot.day, ""
    for intake in dose.direct:
        if intake.has(Source.CONFIRMED):
            undo = url_for(".mark", day=day, intake=intake.id, source=Source.CONFIRMED, dismissed=1)
    tell(f"Confirmed: {dose.slot.name} dose", undo)
    return redirect(url_for(".show", until=day), 303)


@pages.post("/mark")
def mark() -> ResponseReturnValue:
    """Undo a confirmation or call an opening a refill; or take either back."""
    here = visit()
    day, intake = forms.field("day", forms.day), forms.field("intake", str)
    source, dismissed = forms.field("source", Source), bool(forms.field("dismissed", int))
    with changing() as db:
        dismiss(db, here.zone, here.now, intake, source, dismissed)
    said = "Marked as a refill" if source is Source.PILLBOX else "Confirmation undone"
    tell(said if dismissed else "It counts again")
    return redirect(url_for(".show", until=day), 303)


def doses_to_watch(day: date) -> list[Dose]:
    """A day's doses. Today's begin with last night's, for as long as it can still be taken."""
    here = visit()
    first = day - timedelta(days=day == here.today)
    doses = read_doses(here.db, here.zone, first, day, here.now).doses
    return [dose for dose in doses if dose.slot.day == day or here.now < dose.slot.deadline]


def _nearest_to(slot: Slot, clock: time | None) -> int | None:
    """When the clock showed that time, on whichever day puts it closest to a window."""
    if clock is None:
        return None
    days = (slot.day + timedelta(days=step) for step in (-1, 0, 1))
    times = (from_datetime(datetime.combine(day, clock, visit().zone)) for day in days)
    return min(times, key=slot.distance)
