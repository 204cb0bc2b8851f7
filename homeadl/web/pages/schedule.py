"""Editing the medication schedule."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from homeadl.errors import InputError
from homeadl.events import SensorKind
from homeadl.events.times import day_bounds
from homeadl.home.schedule import pause, read_schedule, resume, set_windows, trust_probable
from homeadl.medication import Schedule, Window, parse_clock
from homeadl.store.sensors import Registry
from homeadl.web import forms
from homeadl.web.visit import changing, tell, visit

PILLBOX_KINDS = (SensorKind.DOOR, SensorKind.VIBRATION, SensorKind.ITEM)

pages = Blueprint("schedule", __name__, url_prefix="/schedule")


@pages.get("")
def ask() -> ResponseReturnValue:
    """The form for the dose called ``dose``, or for a new one."""
    db = visit().db
    schedule = read_schedule(db)
    sensors = (known.sensor for known in Registry(db).by_id.values())
    boxes = {sensor.name for sensor in sensors if sensor.kind in PILLBOX_KINDS}
    return render_template(
        "medication/window.html",
        window=_asked_for(schedule),
        in_use=schedule.pillboxes,
        boxes=sorted(schedule.pillboxes) + sorted(boxes - schedule.pillboxes),
    )


@pages.post("")
def save() -> ResponseReturnValue:
    window = Window(
        " ".join(forms.field("name", str).split()),
        forms.field("opens", parse_clock),
        forms.field("closes", parse_clock),
        tuple(day for day in range(7) if str(day) in request.values.getlist("weekday")),
        tuple(request.values.getlist("pillbox")),
    )
    _change(window)
    return _done(f"Saved: {window.name} dose")


@pages.post("/remove")
def remove() -> ResponseReturnValue:
    _change()
    return _done("Dose removed. Its past days stay in the record")


@pages.get("/pause")
def ask_pause() -> ResponseReturnValue:
    return render_template("medication/pause.html")


@pages.post("/pause")
def save_pause() -> ResponseReturnValue:
    here = visit()
    first = forms.optional("first_day", forms.day, here.today)
    last = forms.optional("last_day", forms.day, None)
    end = day_bounds(last, here.zone)[1] if last else None
    with changing() as db:
        pause(db, here.now, day_bounds(first, here.zone)[0], end)
    return _done("Pause saved")


@pages.post("/resume")
def end_pause() -> ResponseReturnValue:
    now = visit().now
    with changing() as db:
        resume(db, now)
    return _done("Doses are tracked again")


@pages.post("/trust")
def trust() -> ResponseReturnValue:
    now, trusting = visit().now, bool(forms.field("trusting", int))
    with changing() as db:
        trust_probable(db, now, trusting)
    return _done(f"A probable dose {'now silences' if trusting else 'gets'} its reminder")


def _asked_for(schedule: Schedule) -> Window | None:
    name = request.args.get("dose")
    found = next((window for window in schedule.windows if window.name == name), None)
    if name is not None and found is None:
        raise InputError("that dose is no longer in the schedule; reload the page")
    return found


def _change(*new: Window) -> None:
    now = visit().now
    with changing() as db:
        schedule = read_schedule(db)
        old = _asked_for(schedule)
        set_windows(db, [*(window for window in schedule.windows if window != old), *new], now)


def _done(text: str) -> ResponseReturnValue:
    tell(text)
    return redirect(url_for("medication.show"), 303)
