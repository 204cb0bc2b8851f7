"""Options that several commands share."""

from pathlib import Path

import click

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)

config = click.option(
    "--config", type=EXISTING_FILE, envvar="HOMEADL_CONFIG", help="A TOML file of settings."
)
data_dir = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of the database and models.  [default: ~/.local/share/homeadl]",
)
broker = click.option("--broker", metavar="URL", help="mqtt://HOST:PORT, or mqtts:// for TLS.")
timezone = click.option(
    "--timezone", metavar="ZONE", help="The home's IANA time zone, such as Europe/Berlin."
)
model = click.option(
    "--model", type=EXISTING_FILE, help="A model file.  [default: the starter model]"
)
sensor_map = click.option(
    "--sensor-map", type=EXISTING_FILE, help="Rooms for a log of bare ids: 'M014 Kitchen Stove'."
)
