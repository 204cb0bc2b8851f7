"""The subcommands of ``homeadl meds`` that change the schedule or a dose."""

from datetime import datetime, timedelta
from typing import Any

import click

from homeadl.cli import options


class _Date(click.DateTime):
    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return "YYYY-MM-DD"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        day = super().convert(value, param, ctx)
        if not 2000 <= day.year < 3000:
            self.fail(f"{value} is too far from today", param, ctx)
        return day


DATE = _Date(["%Y-%m-%d"])

pillbox = click.option(
    "--pillbox",
    "pillboxes",
    multiple=True,
    metavar="[DOSE=]SENSOR",
    help="A sensor on the pill box or cabinet, for every dose or for one.",
)
_dose = click.argument("dose", required=False)
_date = click.option("--date", "day", type=DATE, help="The day on which DOSE's window opened.")


@click.command("set")
@click.argument("doses", nargs=-1, required=True, metavar="NAME=HH:MM-HH:MM[@mon,wed-fri]...")
@pillbox
@click.option("--no-pillbox", is_flag=True, help="Stop using the pill boxes.")
@click.option("--since", type=DATE, help="Also judge the days from this one by the new schedule.")
@options.timezone
@options.home
def set_(
    doses: tuple[str, ...],
    pillboxes: tuple[str, ...],
    no_pillbox: bool,
    since: datetime | None,
    timezone: str | None,
) -> None:
    """Replace the schedule, from now on. Pill boxes stay unless others are named."""
    from homeadl.cli.meds_home import carry_pillboxes, opened, print_schedule
    from homeadl.events.times import day_bounds
    from homeadl.home.schedule import read_schedule, set_windows
    from homeadl.home.zone import keep_zone
    from homeadl.medication.windows import read_windows

    windows = read_windows(doses, pillboxes)
    with opened(timezone, create=True, write=True) as (db, zone, now):
        if timezone:
            keep_zone(db, timezone)
        if not (pillboxes or no_pillbox):
            windows = carry_pillboxes(windows, read_schedule(db).windows)
        set_windows(db, windows, now, day_bounds(since.date(), zone)[0] if since else None)
        print_schedule(db, zone, now)


@click.command()
@options.home
def schedule() -> None:
    """Show the schedule."""
    from homeadl.cli.meds_home import opened, print_schedule

    with opened() as (db, zone, now):
        print_schedule(db, zone, now)


@click.command()
@options.home
def stop() -> None:
    """End the schedule. Past days are kept."""
    from homeadl.cli.meds_home import opened
    from homeadl.home.schedule import set_windows

    with opened(write=True) as (db, _, now):
        set_windows(db, (), now)
    click.echo("No doses are scheduled any more.")


@click.command()
@click.option("--from", "first", type=DATE, help="The first day without doses.  [default: now]")
@click.option("--to", "last", type=DATE, help="The last one.  [default: until 'resume']")
@options.home
def pause(first: datetime | None, last: datetime | None) -> None:
    """Expect no doses for a while, as on a holiday."""
    from homeadl.cli.meds_home import opened, print_schedule
    from homeadl.events.times import day_bounds
    from homeadl.home import schedule

    with opened(write=True) as (db, zone, now):
        start = day_bounds(first.date(), zone)[0] if first else None
        if schedule.read_schedule(db).pause_at(now):
            click.echo("There is one pause at a time, so this ends the one that was set before.")
        schedule.pause(db, now, start, day_bounds(last.date(), zone)[1] if last else None)
        print_schedule(db, zone, now)


@click.command()
@options.home
def resume() -> None:
    """End a pause now."""
    from homeadl.cli.meds_home import opened, print_schedule
    from homeadl.home import schedule

    with opened(write=True) as (db, zone, now):
        schedule.resume(db, now)
        print_schedule(db, zone, now)


@click.command()
@click.option("--undo", is_flag=True, help="Remind of every dose without direct evidence again.")
@options.home
def trust(undo: bool) -> None:
    """Let 'probable' silence the reminder, while the model earns that."""
    from homeadl.cli.meds_home import opened, print_schedule
    from homeadl.home.schedule import trust_probable

    with opened(write=True) as (db, zone, now):
        trust_probable(db, now, not undo)
        print_schedule(db, zone, now)


@click.command()
@_dose
@_date
@click.option("--at", metavar="HH:MM", help="When it was taken.  [default: now]")
@options.home
def confirm(dose: str | None, day: datetime | None, at: str | None) -> None:
    """Record that DOSE, or else the nearest one, was taken."""
    from homeadl.cli.meds_home import opened, print_outcome
    from homeadl.events.times import from_datetime, to_datetime
    from homeadl.home import confirmations
    from homeadl.medication import parse_clock

    with opened(write=True) as (db, zone, now):
        key, taken = _key(dose, day), None
        if at:  # the last time that the clock showed it, by now or by the dose's deadline
            until = confirmations.find_dose(db, zone, now, key).slot.deadline if day else now
            limit = to_datetime(until, zone)
            face = datetime.combine(limit.date(), parse_clock(at), zone)
            # Later today is a slip, and must not confirm yesterday's dose.
            ahead = timedelta(0) if day else timedelta(hours=9)
            taken = from_datetime(face - timedelta(face > limit + ahead))
        print_outcome(db, zone, now, confirmations.confirm(db, zone, now, key, taken), "Confirmed")


@click.command()
@_dose
@_date
@options.home
def undo(dose: str | None, day: datetime | None) -> None:
    """Take back the confirmation of DOSE, or else the last one."""
    _dismiss("confirmed", _key(dose, day))


@click.command()
@_dose
@_date
@options.home
def refill(dose: str | None, day: datetime | None) -> None:
    """Call the last opening, or that for DOSE, a refill."""
    _dismiss("pillbox", _key(dose, day))


def _key(dose: str | None, day: datetime | None) -> str:
    if day and not dose:
        raise click.UsageError("--date needs the name of a DOSE")
    return f"{day:%Y-%m-%d}/{dose}" if day else dose or ""


def _dismiss(source: str, key: str) -> None:
    from homeadl.cli.meds_home import opened, print_outcome
    from homeadl.home.confirmations import dismiss_latest
    from homeadl.medication import Source

    with opened(write=True) as (db, zone, now):
        intake = dismiss_latest(db, zone, now, Source(source), key)
        print_outcome(db, zone, now, intake.evidence[0], "Set aside")


COMMANDS = (set_, schedule, stop, pause, resume, trust, confirm, undo, refill)
