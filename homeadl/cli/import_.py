"""``homeadl import``"""

from pathlib import Path

import click

from homeadl.cli import options
from homeadl.cli.progress import progress


@click.command("import", short_help="Add a log or Home Assistant's history to the database.")
@click.argument("file", type=options.EXISTING_FILE)
@options.data_dir
@options.timezone
@options.sensor_map
@options.config
def command(
    file: Path,
    data_dir: Path | None,
    timezone: str | None,
    sensor_map: Path | None,
    config: Path | None,
) -> None:
    """Store the events of FILE. Importing twice adds nothing, and the daemon may be running."""
    from homeadl.cli.home import open_home
    from homeadl.cli.logs import load
    from homeadl.home.importing import import_events

    with open_home(config, data_dir, timezone, create=True) as (store, zone), progress() as report:
        report("Reading", 0)
        events = load(file, zone.key, sensor_map).events
        added = import_events(store, events, zone, report)
    click.echo(f"Added {added:,} events; {len(events) - added:,} were there already.")
