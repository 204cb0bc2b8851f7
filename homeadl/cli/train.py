"""``homeadl train``: make a model from labelled logs, or from a data folder."""

from pathlib import Path

import click

from homeadl.cli import options


@click.command("train")
@click.argument("logs", metavar="[LOG]...", nargs=-1, type=options.EXISTING_FILE)
@click.option("--model", "out", type=options.NEW_FILE, required=True, help="The file to write.")
@options.data_dir
@options.config
@options.timezone
@options.sensor_map
@click.option(
    "--seed",
    type=click.IntRange(0, 2**31),
    default=0,
    show_default=True,
    help="The same seed and events give the same model.",
)
@click.option(
    "--budget",
    type=click.FloatRange(0, min_open=True),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="Make do with fewer trees and less tuning rather than take much longer.",
)
def command(
    logs: tuple[Path, ...],
    out: Path,
    data_dir: Path | None,
    config: Path | None,
    timezone: str | None,
    sensor_map: Path | None,
    seed: int,
    budget: float,
) -> None:
    """Train a model on labelled logs, or on a data folder."""
    from contextlib import ExitStack

    from homeadl.cli.logs import load
    from homeadl.cli.progress import progress
    from homeadl.training.fit import train

    with ExitStack() as stack:
        read = [load(path, timezone, sensor_map) for path in logs]
        model = train(
            [(log.events, log.zone) for log in read],
            seed=seed,
            budget_s=budget,
            report=stack.enter_context(progress()),
        )
    model.save(out)
