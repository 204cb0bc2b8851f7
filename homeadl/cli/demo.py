"""``homeadl demo``"""

from pathlib import Path
from typing import Any

import click

from homeadl.cli import options


@click.command("demo", short_help="Try homeadl on a simulated home.")
@options.web
@click.option(
    "--speed", type=options.POSITIVE, default=20, show_default=True, help="Times real time."
)
def command(web: str | None, speed: float) -> None:
    """Run a broker, the daemon and the web page on a simulated home. Nothing is kept."""
    from tempfile import TemporaryDirectory

    from homeadl.daemon.service import stop_on_signals
    from homeadl.demo import run_demo

    click.echo("Replaying a simulated home with a week behind it. Ctrl-C stops.")
    with TemporaryDirectory(prefix="homeadl-demo-") as folder:
        run_demo(Path(folder), web, speed, _print_label, stop_on_signals())


def _print_label(label: dict[str, Any]) -> None:
    event = f"{label['time'][11:19]}  {label['sensor']:34} {label['value']:6}"
    click.echo(f"{event} {click.style(label['activity'], bold=True)} ({label['confidence']:.0%})")
