"""``homeadl erase``"""

from datetime import datetime
from pathlib import Path

import click

from homeadl.cli import options

_MOMENT = click.DateTime(["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"])


@click.command("erase", short_help="Erase a span of time for good.")
@click.argument("start", type=_MOMENT, metavar="START")
@click.argument("end", type=_MOMENT, metavar="END")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.data_dir
@options.config
def command(
    start: datetime, end: datetime, yes: bool, data_dir: Path | None, config: Path | None
) -> None:
    """Erase events, episodes, corrections and dose records from START up to END.

    Both are the home's local time: 2024-03-05, or '2024-03-05 14:30'. The data folder's backups
    are replaced by one new backup.
    """
    from homeadl.cli.home import open_home
    from homeadl.events.times import from_datetime, wall_clock
    from homeadl.home.erasing import erase
    from homeadl.store.events import count_events

    if end <= start:
        raise click.UsageError("END must come after START")
    with open_home(config, data_dir) as (store, zone):
        first, last = (from_datetime(face.replace(tzinfo=zone)) for face in (start, end))
        with store.reading() as db:
            count = count_events(db, first, last)
        span = f"from {start:%Y-%m-%d %H:%M} up to {end:%Y-%m-%d %H:%M} ({zone.key})"
        if not yes:
            click.confirm(f"Erase {count:,} events and all else {span}, for good?", abort=True)
        click.echo(f"Erased {erase(store, first, last, wall_clock()):,} events {span}.")
        if store.folder.aside.exists():
            click.echo(f"The files in {store.folder.aside} may still hold them.")
