"""Options that several commands share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
POSITIVE = click.FloatRange(min=0, min_open=True)

_config = partial(click.option, "--config", type=EXISTING_FILE, help="A TOML file of settings.")
_data_dir = partial(
    click.option,
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of the database and models.  [default: ~/.local/share/homeadl]",
)
config, data_dir = _config(), _data_dir()
broker = click.option("--broker", metavar="URL", help="mqtt://HOST:PORT, or mqtts:// for TLS.")
web = click.option(
    "--web", metavar="HOST:PORT|off", help="The web page.  [default: 127.0.0.1:8235]"
)
timezone = click.option(
    "--timezone", metavar="ZONE", help="The home's IANA time zone, such as Europe/Berlin."
)
model = click.option(
    "--model", type=EXISTING_FILE, help="A model file.  [default: the starter model]"
)
sensor_map = click.option(
    "--sensor-map", type=EXISTING_FILE, help="Rooms for a log of bare ids: 'M014 Kitchen Stove'."
)


def home(function: Command) -> Command:
    """--data-dir and --config for a group and its subcommands alike; ``chosen_home`` reads them."""
    for option in (_config, _data_dir):
        function = option(expose_value=False, callback=_remember)(function)
    return function


def _remember(context: click.Context, option: click.Parameter, value: Path | None) -> None:
    if value is not None:
        context.meta[f"homeadl.{option.name}"] = value
