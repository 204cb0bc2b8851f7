"""History: days stacked as rows, and the routine by week."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from operator import attrgetter

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from homeadl.events import Episode
from homeadl.events.times import HOUR, day_bounds, day_of
from homeadl.home.timeline import read_timeline
from homeadl.store.events import time_after, time_before
from homeadl.web import forms
from homeadl.web.axis import Axis, monday_of
from homeadl.web.lanes import lane_of
from homeadl.web.routine import Routine, mean, routine_of
from homeadl.web.unheard import deaf_spans, read_unheard
from homeadl.web.visit import visit

WEEKS = (4, 12)
_MARGIN = HOUR  # a visit to the bathroom may straddle midnight

pages = Blueprint("history", __name__)


@dataclass(frozen=True)
class Row:
    """One day. ``outlines`` holds an SVG path for each lane, in a box of 1440 by 10."""

    axis: Axis
    outlines: dict[str, str]
    deaf: list[tuple[int, int]]
    routine: Routine | None


@dataclass(frozen=True)
class Week:
    """``routine`` is the mean of the ``counted`` days, which are over and were heard."""

    monday: date
    rows: list[Row]
    counted: int
    routine: Routine | None


@pages.get("/history")
def show() -> ResponseReturnValue:
    here = visit()
    count = WEEKS[request.args.get("weeks") == str(WEEKS[1])]
    began, ended = time_after(here.db), time_before(here.db, here.now + 1)
    first_day, last_day = (day_of(time or here.now, here.zone) for time in (began, ended))
    lately = here.today - last_day < timedelta(weeks=count - 1)
    until = forms.optional("until", forms.day, here.today if lately else last_day)
    monday = monday_of(min(until, here.today))
    first, last = monday - timedelta(weeks=count - 1), min(monday + timedelta(days=6), here.today)
    rows = [] if began is None else _rows(max(first, first_day), last)
    return render_template(
        "history.html",
        weeks=_weeks(rows),
        count=count,
        counts=WEEKS,
        until=last if "until" in request.args else None,
        before=first - timedelta(days=1) if first > first_day else None,
        after=last + timedelta(weeks=count) if last < here.today else None,
    )


def _rows(first: date, last: date) -> list[Row]:
    here = visit()
    start, end = day_bounds(first, here.zone)[0], day_bounds(last, here.zone)[1]
    episodes = read_timeline(here.db, start - _MARGIN, end + _MARGIN, here.now)
    deaf = deaf_spans(read_unheard(start, end))
    rows = []
    for offset in range((last - first).days + 1):
        axis = Axis(first + timedelta(days=offset), here.zone)
        low = bisect_right(episodes, axis.start - _MARGIN, key=attrgetter("end"))
        high = bisect_left(episodes, axis.end + _MARGIN, key=attrgetter("start"))
        near = episodes[low:high]
        own_deaf = [span for span in deaf if axis.within(*span)]
        routine = routine_of(axis, near, own_deaf) if axis.end <= here.now else None
        rows.append(Row(axis, _outlines(axis, near), own_deaf, routine))
    return rows


def _outlines(axis: Axis, episodes: Sequence[Episode]) -> dict[str, str]:
    runs: dict[str, list[list[int]]] = defaultdict(list)
    for episode in episodes:
        if episode.start < axis.end and episode.end > axis.start:
            own = runs[lane_of(episode.activity)]
            if own and own[-1][1] == episode.start:
                own[-1][1] = episode.end
            else:
                own.append([episode.start, episode.end])
    return {lane: "".join(_box(axis, *run) for run in own) for lane, own in runs.items()}


def _box(axis: Axis, start: int, end: int) -> str:
    left = axis.minute(start)
    return f"M{left} 0h{max(1, axis.minute(end) - left)}v10H{left}z"


def _weeks(rows: Sequence[Row]) -> list[Week]:
    weeks = []
    for monday, group in groupby(rows, lambda row: monday_of(row.axis.day)):
        own = list(group)
        days = [row.routine for row in own if row.routine]
        weeks.append(Week(monday, own, len(days), mean(days)))
    return weeks
