"""Reading a log that the command line names."""

from pathlib import Path

import click

from homeadl.errors import InputError
from homeadl.events.times import zone_named
from homeadl.sources.casas import Log, read_log


def load(path: Path, timezone: str | None = None, sensor_map: Path | None = None) -> Log:
    """Read a log, and name its unreadable lines on stderr."""
    log = read_log(path, zone_named(timezone) if timezone else None, sensor_map)
    if log.skipped:
        click.echo(f"{path}: {log.summary()}", err=True)
    return log


def check_output(out: Path | None, *inputs: Path | None) -> None:
    """Refuse, before any long work, an output that has no folder or would replace an input."""
    if out and not out.parent.is_dir():
        raise InputError(f"there is no folder {out.parent}; create it, or choose another")
    if out and out.is_file() and any(read and out.samefile(read) for read in inputs):
        raise InputError(f"{out} is an input, and would be overwritten; choose another name")
