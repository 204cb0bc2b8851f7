"""``homeadl evaluate``: how right homeadl is on labelled logs."""

from pathlib import Path

import click

from homeadl.cli import options
from homeadl.errors import InputError, ModelError

_MOST_JOBS = 4  # each may take a gigabyte


@click.command("evaluate")
@click.argument("paths", metavar="LOG...", nargs=-1, required=True, type=options.EXISTING_FILE)
@click.option(
    "--protocol",
    type=click.Choice(["chronological", "paper"]),
    default="chronological",
    show_default=True,
    help="'paper' reproduces the published method, whose shuffled folds flatter it.",
)
@click.option("--rivals", is_flag=True, help="Also score the paper's five other classifiers.")
@click.option("--json", "as_json", is_flag=True, help="Print every score as JSON.")
@click.option("--report", "html", type=options.NEW_FILE, help="Write an HTML report to this file.")
@click.option(
    "--jobs",
    type=click.IntRange(1),
    help=f"Logs to evaluate at once.  [default: one a core, up to {_MOST_JOBS}]",
)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="Seeds all that is random.")
@options.timezone
@options.sensor_map
def command(
    paths: tuple[Path, ...],
    protocol: str,
    rivals: bool,
    as_json: bool,
    html: Path | None,
    jobs: int | None,
    seed: int,
    timezone: str | None,
    sensor_map: Path | None,
) -> None:
    """Score on the later days of labelled logs.

    Each log is one home. A model is trained on its first two thirds, and scored on the rest.
    """
    import json
    from functools import partial

    from joblib import Parallel, cpu_count, delayed

    from homeadl.cli.logs import check_output, load
    from homeadl.cli.progress import progress
    from homeadl.training import summary
    from homeadl.training.evaluation import evaluate
    from homeadl.training.results import two_thirds

    check_output(html, *paths, sensor_map)
    homes = []
    for path in dict.fromkeys(paths):
        log = load(path, timezone, sensor_map)
        try:
            two_thirds(log.events)  # fail now, and not after the other logs' minutes of work
        except ModelError as error:
            raise InputError(f"{path}: {error}") from error
        alike = sum(other.name == path.name for other in paths) > 1
        homes.append((str(path) if alike else path.name, log.events, log.zone))

    run = partial(evaluate, protocol=protocol, with_rivals=rivals, seed=seed)
    with progress() as report:
        if len(homes) == 1:
            evaluations = [run(*homes[0], report=report)]
        else:
            report(f"Evaluating {len(homes)} logs", 0)
            workers = min(jobs or min(cpu_count(), _MOST_JOBS), len(homes))
            evaluations = []
            for done in Parallel(workers, return_as="generator")(delayed(run)(*h) for h in homes):
                evaluations.append(done)
                report(f"Evaluating {len(homes)} logs", len(evaluations) / len(homes))
    click.echo(
        json.dumps(summary.as_json(evaluations)) if as_json else summary.as_text(evaluations)
    )
    if html:
        from homeadl.training.report.evaluations import write_html

        write_html(evaluations, html)
