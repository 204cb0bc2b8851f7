"""Correcting an episode, and taking a correction back."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from homeadl.errors import InputError
from homeadl.events import Episode, Span
from homeadl.events.activities import MEDICINE, UNKNOWN, group_of
from homeadl.events.times import DAY, day_of
from homeadl.home.timeline import read_timeline
from homeadl.store.corrections import add_correction, read_corrections, undo_correction
from homeadl.web import forms
from homeadl.web.choices import activity_named, offered_for
from homeadl.web.doings import doing
from homeadl.web.sensed import first_events
from homeadl.web.visit import changing, tell, visit
from homeadl.web.wording import clock

LONGEST_DAYS = 31
LONGEST_NAME = 60
EVENTS_SHOWN = 40
_ANSWERS = ("activity", "new", "shown")  # a button, else a typed name, else no change of name

pages = Blueprint("correct", __name__, url_prefix="/correct")


@pages.get("")
def ask() -> ResponseReturnValue:
    """Ask what happened from ``start`` to ``end``, which is now if it is left out."""
    here = visit()
    start, end = _shown()
    ongoing = "end" not in request.args
    telling = end - 1 if ongoing else (start + end) // 2
    found = read_timeline(here.db, telling, telling + 1, here.now)
    episode = found[0] if found else Episode(UNKNOWN, start, end)
    covering = read_corrections(here.db, telling, telling + 1)
    correction = max(covering, default=None)
    whole = correction and (covering[correction].start, covering[correction].end) == (start, end)
    shown, following = first_events(here.db, start, end, EVENTS_SHOWN)
    return render_template(
        "correct.html",
        episode=episode,
        start=start,
        end=end,
        ongoing=ongoing,
        day=day_of(start, here.zone),
        correction=correction,
        replaces=correction if whole else None,
        offered=offered_for(episode),
        longest_name=LONGEST_NAME,
        shown=shown,
        more=following is not None,
    )


@pages.post("")
def save() -> ResponseReturnValue:
    """Store an answer. It takes the place of the correction ``replaces``, if that is given."""
    now = visit().now
    span, replaces = _answer(), forms.optional("replaces", forms.number, 0)
    old = read_corrections(visit().db).get(replaces) if replaces else None
    with changing() as db:
        undo_correction(db, replaces)
        number = add_correction(db, span, now)
    undo = _saving(old, replaces=number) if old else url_for("correct.undo", correction=number)
    saved = f"Saved: {doing(span.activity)}, {clock(span.start)} to {clock(span.end)}"
    if group_of(span.activity) == MEDICINE:
        saved += ". This does not confirm a dose"
    tell(saved, undo)
    return _back_to(span)


@pages.post("/undo")
def undo() -> ResponseReturnValue:
    number = forms.field("correction", forms.number)
    old = read_corrections(visit().db).get(number)
    if old is None:
        raise InputError("that correction has been undone already")
    with changing() as db:
        undo_correction(db, number)
    tell("Correction undone")
    return _back_to(old)


def _shown() -> tuple[int, int]:
    start = forms.field("start", forms.number)
    end = forms.optional("end", forms.number, max(visit().now, start + 1))
    if end <= start:
        raise InputError("that time ends before it starts; choose it again on the timeline")
    return start, end


def _answer() -> Span:
    chosen = next(filter(None, (forms.field(name, str) for name in _ANSWERS)), None)
    if chosen is None:
        raise InputError("choose an activity, or type a name for a new one")
    shown_start, shown_end = _shown()
    start, end = forms.moment("from", shown_start), forms.moment("until", shown_end)
    if start > visit().now:
        raise InputError("that time has not come yet; choose an earlier start")
    end = min(end, max(visit().now, start + 1))
    if end - start > max(LONGEST_DAYS * DAY, shown_end - shown_start):
        raise InputError(f"that is longer than {LONGEST_DAYS} days; check the dates")
    return Span(activity_named(chosen), start, end)


def _saving(span: Span, replaces: int) -> str:
    return url_for(
        "correct.save", activity=span.activity, start=span.start, end=span.end, replaces=replaces
    )


def _back_to(span: Span) -> ResponseReturnValue:
    day = request.args.get("day") or day_of(span.end - 1, visit().zone)
    return redirect(url_for("day.show", day=day), 303)
