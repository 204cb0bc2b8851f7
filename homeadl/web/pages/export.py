"""The whole history as CSV, a day at a time: neither memory nor a transaction is held for long."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache

from flask import Blueprint, Response, abort

from homeadl.events.times import MINUTE, day_bounds, day_of, to_datetime
from homeadl.home.doses import read_doses
from homeadl.home.schedule import read_schedule
from homeadl.home.timeline import read_timeline
from homeadl.medication.wording import describe
from homeadl.sources.tables import inert
from homeadl.store import Store
from homeadl.store.events import read_events, time_after
from homeadl.web.visit import Visit, site, visit

Rows = Iterable[Sequence[object]]

pages = Blueprint("export", __name__)

_text = lru_cache(maxsize=4096)(inert)


@pages.get("/export/<any(episodes, doses, events):table>.csv")
def download(table: str) -> Response:
    here = visit()
    began = read_schedule(here.db).since if table == "doses" else time_after(here.db)
    first = day_of(here.now if began is None else began, here.zone)
    name = f"homeadl-{table}-{here.today}.csv"
    response = Response(
        _stream(site().store, here, table, first),
        mimetype="text/csv",
        headers={"Content-Disposition": f"attachment; filename={name}"},
    )
    if not site().exporting.acquire(blocking=False):
        abort(503, "Other exports are under way. Try again when one has finished.")
    response.call_on_close(site().exporting.release)
    return response


def _stream(store: Store, here: Visit, table: str, day: date) -> Iterator[str]:
    header, rows_of = _TABLES[table]
    yield f"\N{BYTE ORDER MARK}{header}\r\n"  # without the mark, Excel misreads accents
    while day <= here.today:
        text = io.StringIO()
        with store.reading() as db:
            csv.writer(text).writerows(rows_of(replace(here, db=db), day))
        yield text.getvalue()
        day += timedelta(days=1)


def _episodes(here: Visit, day: date) -> Rows:
    """Those that begin on the day."""
    start, end = day_bounds(day, here.zone)
    for episode in read_timeline(here.db, start - 1, end, here.now):
        if start <= episode.start < end:
            yield (
                _stamp(here, episode.start),
                _stamp(here, episode.end),
                f"{(episode.end - episode.start) / MINUTE:.1f}",
                _text(episode.activity),
                _text(episode.room),
                f"{episode.confidence:.2f}",
                "person" if episode.corrected else "model",
            )


def _doses(here: Visit, day: date) -> Rows:
    for dose in read_doses(here.db, here.zone, day, day, here.now).doses:
        time = "" if dose.time is None else _stamp(here, dose.time)
        yield day, _text(dose.slot.name), dose.status, time, inert(describe(dose, here.zone))


def _events(here: Visit, day: date) -> Rows:
    for event in read_events(here.db, *day_bounds(day, here.zone), ignored=True):
        sensor = event.sensor
        texts = sensor.name, sensor.room, event.value, event.label or ""
        yield _stamp(here, event.time), *map(_text, texts)


def _stamp(here: Visit, time: int) -> str:
    """The home's clock, spelt so that a spreadsheet takes it for a time."""
    return to_datetime(time, here.zone).isoformat(" ", "seconds")[:19]


_TABLES = {
    "episodes": ("start,end,minutes,activity,room,confidence,named_by", _episodes),
    "doses": ("date,dose,status,time,evidence", _doses),
    "events": ("time,sensor,room,value,label", _events),
}
