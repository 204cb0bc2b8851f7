"""Working out and printing what ``homeadl meds`` reports and suggests."""

import csv
import shlex
from collections.abc import Collection, Sequence
from datetime import date, timedelta, tzinfo
from difflib import get_close_matches
from pathlib import Path

import click
from msgspec.structs import replace

from homeadl.cli.logs import load
from homeadl.cli.progress import progress
from homeadl.cli.tables import print_table
from homeadl.errors import InputError
from homeadl.events import Episode
from homeadl.events.times import DAY, EVER, day_of
from homeadl.medication import Report, Schedule, Status, Week, Window
from homeadl.medication.evidence import CLOCK_SET, guesses, openings
from homeadl.medication.logs import track_log
from homeadl.medication.suggestions import Suggestion, suggest
from homeadl.medication.windows import find_pillbox, read_windows
from homeadl.medication.wording import clock, describe, describe_intake
from homeadl.recognition.episodes import episodes_of
from homeadl.recognition.model import Model, starter_model
from homeadl.recognition.recogniser import label_log
from homeadl.sources.casas import Log
from homeadl.sources.dates import format_time
from homeadl.sources.tables import inert

RECENT = timedelta(days=7)


def report_log(
    path: Path,
    doses: Sequence[str],
    pillboxes: Sequence[str],
    model: Path | None,
    timezone: str | None,
    sensor_map: Path | None,
) -> tuple[Report, tzinfo]:
    windows = _given(doses, pillboxes)
    log = load(path, timezone, sensor_map)
    windows = _named(windows, {event.sensor.name for event in log.events})
    return track_log(windows, log.zone, log.events, _episodes(log, model)), log.zone


def report_home(
    first: date, last: date, timezone: str | None, doses: Sequence[str], pillboxes: Sequence[str]
) -> tuple[Report, tzinfo]:
    """By the home's schedule up to today, or by ``doses`` over the days that have events."""
    from homeadl.cli.meds_home import opened
    from homeadl.home.doses import read_doses
    from homeadl.home.schedule import read_schedule
    from homeadl.store.events import time_after, time_before
    from homeadl.store.sensors import Registry

    with opened(timezone) as (db, zone, now):
        start, end, trial = read_schedule(db).since, now, None
        if doses or pillboxes:
            windows = _named(_given(doses, pillboxes), Registry(db).by_name)
            start, end, trial = (
                EVER,
                time_before(db, now + 1) or now,
                Schedule().changed(windows, EVER),
            )
        if start is None:
            raise InputError(
                "the home has no schedule; set one, as in 'homeadl meds set morning=07:00-09:00'"
            )
        # Yesterday's window may still have been open. A replay's schedule has no first day.
        start = start - DAY if start > CLOCK_SET else time_after(db, CLOCK_SET) or now
        first, last = max(first, day_of(start, zone)), min(last, day_of(end, zone))
        if first > last:
            return Report([], []), zone
        return read_doses(db, zone, first, last, now, trial), zone


def suggest_log(
    path: Path,
    timezone: str | None,
    pillboxes: Sequence[str],
    model: Path | None,
    sensor_map: Path | None,
) -> list[Suggestion]:
    """By the pill box, or else by the log's own labels, or else by the model's."""
    log = load(path, timezone, sensor_map)
    labelled = (Episode(event.label, event.time, event.time) for event in log.events if event.label)
    evidence = (
        openings(log.events, _sensors(pillboxes, {e.sensor.name for e in log.events}))
        or guesses(labelled)
        or guesses(_episodes(log, model))
    )
    return suggest((piece.time for piece in evidence), log.zone)


def suggest_home(timezone: str | None) -> list[Suggestion]:
    from homeadl.cli.meds_home import opened
    from homeadl.home.doses import suggest_windows

    with opened(timezone) as (db, zone, now):
        return suggest_windows(db, zone, now)


def _given(doses: Sequence[str], pillboxes: Sequence[str]) -> list[Window]:
    if not doses:
        raise click.UsageError("name each dose, as in --dose morning=07:00-09:00")
    return read_windows(doses, pillboxes)


def _named(windows: Sequence[Window], names: Collection[str]) -> list[Window]:
    return [replace(window, pillboxes=_sensors(window.pillboxes, names)) for window in windows]


def _sensors(pillboxes: Sequence[str], names: Collection[str]) -> tuple[str, ...]:
    found = {box: find_pillbox(box, names) for box in pillboxes}
    for box, name in found.items():
        if name is None:
            near = get_close_matches(box, names, n=3, cutoff=0)
            raise InputError(f"no one sensor is called {box!r}; the closest are {', '.join(near)}")
    return tuple(filter(None, found.values()))


def _episodes(log: Log, model: Path | None) -> list[Episode]:
    with progress() as report:
        report("Labelling", 0)
        _, settled = label_log(
            Model.load(model) if model else starter_model(), log.zone, log.events
        )
    return list(episodes_of(settled))


def write_csv(report: Report, zone: tzinfo, out: Path) -> None:
    with click.open_file(out, "w", encoding="utf-8") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(("date", "dose", "status", "time"))
        for dose in report.doses:
            time = "" if dose.time is None else format_time(dose.time, zone)
            rows.writerow((dose.slot.day, inert(dose.slot.name), dose.status, time))


def print_report(report: Report, zone: tzinfo, days: tuple[date, date], *, whole: bool) -> None:
    """The doses, all or the last week's; what was taken outside them; and every week's counts."""
    first = days[0] if whole or not report.doses else report.doses[-1].slot.day - RECENT
    rows: list[tuple[int, tuple[date, str, str, str, str]]] = []
    for dose in report.doses:
        slot = dose.slot
        window = f"{clock(slot.opens, zone)}-{clock(slot.closes, zone)}"
        rows.append((slot.opens, (slot.day, slot.name, window, dose.status, describe(dose, zone))))
    for intake in report.unscheduled:
        if intake.counts:
            said = f"{describe_intake(intake, zone)}."
            rows.append((intake.time, (day_of(intake.time, zone), "-", "-", "unscheduled", said)))
    if shown := [row for _, row in sorted(rows) if first <= row[0] <= days[1]]:
        print_table(("Date", "Dose", "Window", "Status", "Detail"), shown)
    if report.doses:
        _print_weeks(report.weeks())
    else:
        click.echo("No dose was scheduled on those days.")


def _print_weeks(weeks: Sequence[Week]) -> None:
    statuses = [s for s in Status if any(week.counts[s] for week in weeks)]
    click.echo()
    print_table(
        ("Week of", "Confirmed", *statuses),
        (
            (
                week.monday,
                f"{week.confirmed}/{week.doses} ({week.share:.0%})" if week.doses else "-",
                *(week.counts[status] or "-" for status in statuses),
            )
            for week in weeks
        ),
    )


def print_suggestions(suggestions: Sequence[Suggestion]) -> None:
    if not suggestions:
        click.echo("No habit shows yet: it takes doses at about the same time on three days.")
        return
    rows = [(found.window, f"{found.days} of {found.of_days}") for found in suggestions]
    print_table(("Window", "Days with a dose in it"), rows)
    words = shlex.join(str(found.window) for found in suggestions)
    click.echo("\nA dose that nothing has seen is missing here.")
    click.echo(f"Compare them with the prescription, and then: homeadl meds set {words}")
