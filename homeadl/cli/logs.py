"""Reading a log that the command line names."""

from pathlib import Path

import click

from homeadl.events.times import zone_named
from homeadl.sources.casas import Log, read_log


def load(path: Path, timezone: str | None = None, sensor_map: Path | None = None) -> Log:
    """Read a log, and name its unreadable lines on stderr."""
    log = read_log(path, zone_named(timezone) if timezone else None, sensor_map)
    if log.skipped:
        click.echo(f"{path}: {log.summary()}", err=True)
    return log
