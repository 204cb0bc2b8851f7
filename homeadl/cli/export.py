"""``homeadl export``"""

import sys
from pathlib import Path

import click

from homeadl.cli import options


@click.command("export", short_help="Print the stored events as a log.")
@options.data_dir
@options.timezone
@options.config
def command(data_dir: Path | None, timezone: str | None, config: Path | None) -> None:
    """Print all events as a six-column log, with people's labels. 'import' reads it back."""
    from homeadl.cli.home import open_home
    from homeadl.sources.casas import format_line
    from homeadl.store.events import read_events

    with open_home(config, data_dir, timezone) as (store, zone), store.reading() as db:
        for event in read_events(db, ignored=True):
            sys.stdout.buffer.write(f"{format_line(event, zone)}\n".encode())
        sys.stdout.buffer.flush()
