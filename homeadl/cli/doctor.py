"""``homeadl doctor``"""

from pathlib import Path
from typing import Any

import click

from homeadl.cli import options

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


@click.command("doctor", short_help="Check the installation, and say how to mend it.")
@options.config
@options.broker
@options.data_dir
@options.timezone
@click.option(
    "--source",
    "sources",
    type=click.Choice(["statestream", "zigbee2mqtt"]),
    multiple=True,
    help="An input that the daemon is given with --source.",
)
def command(config: Path | None, **flags: Any) -> None:
    """Check the broker, the inputs, the time zone, the database, the model and each sensor.

    Give it the daemon's settings. It exits with 1 if it finds a problem, but not for a warning.
    """
    from homeadl.cli.tables import print_table
    from homeadl.doctor.checkup import Checkup
    from homeadl.doctor.findings import Grade
    from homeadl.events.times import wall_clock
    from homeadl.settings import load_settings

    checkup, problems = Checkup(load_settings(config, **flags), wall_clock()), 0
    for grade, subject, text in checkup.findings():
        click.echo(f"{click.style(f'{grade:8}', fg=_COLOURS[grade])} {subject}: {text}")
        problems += grade is Grade.PROBLEM
    if checkup.sensors:
        click.echo()
        print_table(("Sensor", "Room", "Room kind", "Kind", "Last heard", "QoS"), checkup.sensors)
    if problems:
        raise click.ClickException(f"problems found: {problems}; each says above how to mend it")
