"""``homeadl run``"""

from pathlib import Path
from typing import Any

import click

from homeadl.cli import options


@click.command("run", short_help="Run the daemon.")
@options.config
@options.broker
@options.data_dir
@click.option(
    "--model",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A model to serve until nightly training finds a better one.",
)
@options.timezone
@click.option(
    "--clock",
    type=click.Choice(["wall", "events"]),
    help="'events' takes the present from the events, for replays.  [default: wall]",
)
@click.option(
    "--source",
    "sources",
    type=click.Choice(["statestream", "zigbee2mqtt"]),
    multiple=True,
    help="An input besides homeadl/event and the blueprint.",
)
@options.web
def command(config: Path | None, **flags: Any) -> None:
    """Collect events over MQTT, label them, watch the doses and retrain each night."""
    from homeadl.settings import load_settings

    settings = load_settings(config, **flags)

    from homeadl.daemon.service import run_daemon, stop_on_signals

    run_daemon(settings, stop_on_signals())
