"""``homeadl import``"""

from pathlib import Path
from typing import Any

import click

from homeadl.cli import options
from homeadl.cli.progress import progress


@click.command("import", short_help="Add a log or Home Assistant's history to the database.")
@click.argument("source", metavar="FILE|URL")
@options.data_dir
@options.timezone
@options.sensor_map
@click.option(
    "--entity",
    "patterns",
    metavar="PATTERN",
    multiple=True,
    help="Take only these entities of a history, such as 'binary_sensor.*_motion'.",
)
@click.option(
    "--token",
    envvar="HOMEADL_TOKEN",
    show_envvar=True,
    default="",
    help="A long-lived access token for the URL. Asked for if not given.",
)
@click.option(
    "--label", default="homeadl", show_default=True, help="The label of the URL's entities to take."
)
@click.option(
    "--days",
    type=click.IntRange(1, 3650),
    default=10,
    show_default=True,
    help="How far back to ask the URL.",
)
@options.config
def command(
    source: str,
    data_dir: Path | None,
    timezone: str | None,
    sensor_map: Path | None,
    config: Path | None,
    **choices: Any,
) -> None:
    """Store a CASAS log, or Home Assistant's recorder database, history CSV or URL.

    Importing twice adds nothing, and the daemon may be running.
    """
    from homeadl.cli.home import open_home
    from homeadl.settings import load_settings
    from homeadl.sources.history import is_history, is_url

    if not is_url(source):
        options.EXISTING_FILE.convert(source, None, click.get_current_context())
    elif not choices["token"]:
        choices["token"] = click.prompt("Long-lived access token", hide_input=True, err=True)
    history = is_history(source)
    if choices["patterns"] and not history:
        raise click.UsageError(f"--entity is for Home Assistant's history, and {source} is a log")
    with open_home(config, data_dir, timezone, create=True) as (store, zone), progress() as report:
        report("Reading", 0)
        if history:
            from homeadl.home.history import import_history

            given = load_settings(config, timezone=timezone).timezone
            added, known, sensors = import_history(
                store, source, timezone=given, report=report, **choices
            )
        else:
            from homeadl.cli.logs import load
            from homeadl.home.importing import import_events

            events = load(Path(source), zone.key, sensor_map).events
            added = import_events(store, events, zone, report)
            known, sensors = len(events) - added, []
    if sensors:
        from homeadl.cli.tables import print_table

        rows = ((sensor.name, sensor.room or "-", sensor.kind) for sensor in sensors)
        print_table(("Sensor", "Room", "Kind"), sorted(rows))
    click.echo(f"Added {added:,} events; {known:,} were there already.")
