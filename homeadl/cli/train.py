"""``homeadl train``: make a model from labelled logs, or from a data folder."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from homeadl.cli import options

if TYPE_CHECKING:
    from homeadl.recognition.model import Model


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
    type=options.POSITIVE,
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="Make do with fewer trees and less tuning rather than take much longer.",
)
@click.option(
    "--starter", is_flag=True, help="Build a starter model instead, from one log for each home."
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
    starter: bool,
) -> None:
    """Train a model on one home's labelled logs, or on a data folder.

    Without a LOG, the data folder's events and corrections are used. The model is only written to
    a file; to retrain a running daemon, use 'homeadl models retrain'.
    """
    from contextlib import ExitStack

    from homeadl.cli.logs import check_output, load
    from homeadl.cli.progress import progress

    check_output(out, *logs, sensor_map, config)
    if starter and data_dir:
        raise click.UsageError("--starter learns from logs, not from --data-dir")
    read = [load(path, timezone, sensor_map) for path in logs]

    from homeadl.training.fit import train
    from homeadl.training.starter import build

    with ExitStack() as stack:
        sources = [(iter(log.events), log.zone) for log in read]
        if not starter and (data_dir or not logs):
            from homeadl.cli.home import open_home
            from homeadl.store.events import read_events

            store, zone = stack.enter_context(open_home(config, data_dir, timezone))
            sources.append((read_events(stack.enter_context(store.reading())), zone))
        report = stack.enter_context(progress())
        if starter:
            model = build([(log.events, log.zone) for log in read], seed=seed, report=report)
        else:
            model = train(sources, seed=seed, budget_s=budget, report=report)
    model.save(out)
    click.echo(_describe(model, out))


def _describe(model: "Model", out: Path) -> str:
    from homeadl.recognition.ballot import Method
    from homeadl.recognition.model import SIGHTS

    lines = [f"Wrote {out}, from {model.scores['events']:,} labelled events."]
    if model.method is Method.ADAPTED:
        lines.append("With under three days labelled in full, it builds on the starter model.")
    for sight in SIGHTS:
        scores = model.scores[sight]
        if "accuracy" in scores:
            lines.append(
                f"{sight.capitalize() + ':':9}{scores['accuracy']:.1%} right and macro F1 "
                f"{scores['macro_f1']:.2f} on the held-out times that tuned it; "
                f"{scores['trees']} trees, depth {scores['depth']}."
            )
    return "\n".join(lines)
