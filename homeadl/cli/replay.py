"""``homeadl replay``"""

from datetime import UTC
from pathlib import Path

import click

from homeadl.cli import options
from homeadl.cli.progress import progress


def _speed(context: click.Context, option: click.Parameter, text: str) -> float | None:
    speed: float | None = None if text == "max" else options.POSITIVE(text, option, context)
    return speed


@click.command("replay", short_help="Publish a log's events to a daemon.")
@click.argument("log", type=options.EXISTING_FILE)
@options.broker
@click.option(
    "--speed",
    metavar="N|max",
    default="1",
    show_default=True,
    callback=_speed,
    help="Times real time; 'max' goes as fast as the daemon stores.",
)
@options.timezone
@options.sensor_map
@options.config
def command(
    log: Path,
    broker: str | None,
    speed: float | None,
    timezone: str | None,
    sensor_map: Path | None,
    config: Path | None,
) -> None:
    """Publish the events of LOG to homeadl/event.

    Times without an offset are read in the daemon's zone, unless --timezone is given.
    """
    from homeadl.cli.logs import load
    from homeadl.mqtt import connected
    from homeadl.replay import Replay
    from homeadl.settings import load_settings

    settings = load_settings(config, broker=broker)
    read = load(log, timezone, sensor_map)
    with connected(settings) as client, progress() as report:
        replay = Replay(client, settings.prefix, None if read.zone is UTC else read.zone)
        replay.send(read.events, speed, report)
    outcome = "the daemon has stored them" if replay.heard else "no daemon is online to take them"
    click.echo(f"Sent {len(read.events):,} events; {outcome}.")
