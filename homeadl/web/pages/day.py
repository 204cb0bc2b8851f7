"""Today, or any other day: what is happening, the timeline, the doses and the questions."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from homeadl.events import Episode
from homeadl.events.times import DAY, day_of
from homeadl.home.present import PRESENT
from homeadl.home.schedule import read_schedule
from homeadl.home.timeline import read_timeline
from homeadl.recognition.questions import pick
from homeadl.recognition.recogniser import SETTLE
from homeadl.store.corrections import read_corrections
from homeadl.store.episodes import newest_mark
from homeadl.store.events import time_after, time_before
from homeadl.web import forms
from homeadl.web.axis import Axis
from homeadl.web.choices import alternatives, around
from homeadl.web.diary import diary
from homeadl.web.lanes import LANES, lane_of
from homeadl.web.pages.medication import doses_to_watch
from homeadl.web.sensed import busy_minutes, event_times, first_events
from homeadl.web.unheard import deaf_spans, read_unheard, without_outages
from homeadl.web.visit import visit

QUESTIONS_A_DAY = 5
OTHER_ANSWERS = 2
EVENTS_A_PAGE = 300

pages = Blueprint("day", __name__)


@pages.get("/")
def show() -> ResponseReturnValue:
    here = visit()
    db, now = here.db, here.now
    if time_after(db) is None:
        return render_template("welcome.html")
    day = forms.optional("day", forms.day, here.today)
    if day > here.today:
        return redirect(url_for("day.show"))
    axis = Axis(day, here.zone)
    gaps = read_unheard(axis.start, axis.end)
    deaf = deaf_spans(gaps)
    heard = without_outages(read_timeline(db, axis.start, axis.end, now), deaf)
    episodes = [episode for episode in heard if axis.within(episode.start, episode.end)]
    last_event = time_before(db, now + DAY)
    return render_template(
        "day.html",
        axis=axis,
        today=day == here.today,
        before=day - timedelta(days=1),
        after=day + timedelta(days=1),
        present=PRESENT.get(db),
        doses=doses_to_watch(day),
        schedule=read_schedule(db),
        last_event=last_event,
        last_day=last_event and day_of(last_event, here.zone),
        relabelling=newest_mark(db) is not None,
        lanes=_lanes(axis, episodes),
        gaps=gaps,
        deaf=deaf,
        rooms=busy_minutes(db, axis) if "events" in request.args else None,
        parts=diary(axis, episodes, now) if episodes else [],
        questions=_questions(axis, episodes),
        answered=any(episode.corrected for episode in episodes),
    )


@pages.get("/events")
def events() -> ResponseReturnValue:
    """A day's sensor events, a page at a time."""
    here = visit()
    axis = Axis(forms.optional("day", forms.day, here.today), here.zone)
    start = forms.optional("start", forms.number, axis.start)
    shown, following = first_events(here.db, start, axis.end, EVENTS_A_PAGE)
    return render_template("events.html", axis=axis, start=start, shown=shown, following=following)


def _lanes(axis: Axis, episodes: Sequence[Episode]) -> list[tuple[str, int, list[Episode]]]:
    """Each lane that is in use, with its total time and its episodes."""
    by_lane = defaultdict(list)
    for episode in episodes:
        by_lane[lane_of(episode.activity)].append(episode)
    return [
        (lane, sum(axis.within(e.start, e.end) for e in by_lane[lane]), by_lane[lane])
        for lane in LANES
        if lane in by_lane
    ]


def _questions(axis: Axis, episodes: Sequence[Episode]) -> list[tuple[Episode, list[str]]]:
    """What is left of the day's questions, each with other likely answers.

    Only settled episodes are asked about, or a question could change under a finger.
    """
    here = visit()
    answered = list(read_corrections(here.db, axis.start, axis.end).values())
    left = QUESTIONS_A_DAY - len(answered)
    settled = [e for e in episodes if not e.corrected and e.end <= here.now - SETTLE]
    asked = pick(settled, answered, event_times(here.db, axis), left) if left > 0 else []
    usual = around(axis.start) if asked else []
    return [(episode, alternatives(episode, usual, OTHER_ANSWERS)) for episode in asked]
