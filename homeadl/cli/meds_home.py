"""What the subcommands of ``homeadl meds`` share: the home, and reading and printing schedules."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from zoneinfo import ZoneInfo

import click
from msgspec.structs import replace
from sqlalchemy import Connection

from homeadl.cli.tables import print_table
from homeadl.events.times import day_of, to_datetime, wall_clock
from homeadl.home.doses import read_doses
from homeadl.home.schedule import held_out_doses, read_schedule
from homeadl.home.zone import home_zone
from homeadl.medication import Evidence, Window
from homeadl.medication.tracker import TRUSTED_DOSES, TRUSTED_PRECISION
from homeadl.medication.windows import WEEKDAYS
from homeadl.medication.wording import clock, describe
from homeadl.settings import load_settings
from homeadl.store import Store
from homeadl.store.events import last_added_time
from homeadl.store.sensors import Registry


@contextmanager
def opened(
    timezone: str | None = None, *, create: bool = False, write: bool = False
) -> Iterator[tuple[Connection, ZoneInfo, int]]:
    """A transaction on the chosen home, with its zone and its present."""
    given = click.get_current_context().meta
    config, data_dir = given.get("homeadl.config"), given.get("homeadl.data_dir")
    settings = load_settings(config, data_dir=data_dir, timezone=timezone)
    with (
        Store(settings.data_dir, create=create) as store,
        store.writing() if write else store.reading() as db,
    ):
        now = wall_clock() if settings.clock == "wall" else last_added_time(db)
        yield db, home_zone(db, settings.timezone), now


def carry_pillboxes(windows: Sequence[Window], old: Sequence[Window]) -> list[Window]:
    """A dose keeps its pill boxes, and a new one gets those that all the old ones shared."""
    own = {window.name.casefold(): window.pillboxes for window in old}
    shared = old[0].pillboxes if len(set(own.values())) == 1 else ()
    return [replace(new, pillboxes=own.get(new.name.casefold(), shared)) for new in windows]


def print_schedule(db: Connection, zone: ZoneInfo, now: int) -> None:
    schedule = read_schedule(db)
    if not schedule.windows:
        click.echo("No doses are scheduled; 'homeadl meds set' adds them.")
        return
    rows = [
        (
            window.name,
            f"{window.opens:%H:%M}-{window.closes:%H:%M}",
            " ".join(WEEKDAYS[d] for d in window.weekdays) if len(window.weekdays) < 7 else "all",
            ", ".join(window.pillboxes) or "-",
        )
        for window in schedule.windows
    ]
    print_table(("Dose", f"Window ({zone.key})", "Days", "Pill box"), rows)
    for name in sorted(schedule.pillboxes - Registry(db).by_name.keys()):
        click.echo(f"No one sensor is called {name!r} yet; 'homeadl sensors' lists those heard.")
    if pause := schedule.pause_at(now):
        end = f"{to_datetime(pause.end, zone):%Y-%m-%d %H:%M}" if pause.end else "further notice"
        click.echo(f"Paused from {to_datetime(pause.start, zone):%Y-%m-%d %H:%M} until {end}.")
    if schedule.trusting:
        record = held_out_doses(db)
        verdict = "silences the reminder" if record.earns_trust else "silences nothing yet"
        click.echo(
            f"'probable' {verdict}: {record.right} of {record.said} held-out doses were right, "
            f"and it takes {TRUSTED_PRECISION:.0%} of at least {TRUSTED_DOSES}."
        )


def print_outcome(db: Connection, zone: ZoneInfo, now: int, piece: Evidence, done: str) -> None:
    """Say how the dose to which some evidence belongs now stands."""
    day = day_of(piece.time, zone)
    for dose in read_doses(db, zone, day - timedelta(2), day + timedelta(1), now).doses:
        pieces = (other for intake in dose.intakes for other in intake.evidence)
        if any((other.time, other.source) == (piece.time, piece.source) for other in pieces):
            click.echo(f"{dose.slot.day} {dose.slot.name}: {dose.status}. {describe(dose, zone)}")
            return
    click.echo(f"{done}. No dose was due within three hours of {clock(piece.time, zone)}.")
