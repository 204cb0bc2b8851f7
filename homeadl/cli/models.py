"""``homeadl models``"""

from typing import Any

import click

from homeadl.cli import options
from homeadl.cli.tables import print_table


@click.group("models", invoke_without_command=True, short_help="List training runs, and roll back.")
@options.home
@click.pass_context
def command(context: click.Context) -> None:
    """List the training runs with their held-out accuracy and what was decided."""
    from homeadl.cli.home import chosen_home
    from homeadl.events.times import to_datetime
    from homeadl.home.models import SERVING, STARTER, available_models
    from homeadl.store.runs import read_runs

    if context.invoked_subcommand:
        return
    with chosen_home() as (store, zone), store.reading() as db:
        kept = dict.fromkeys(available_models(store.folder), "stored") | {
            SERVING.get(db): "serving"
        }
        rows = [
            (
                run.id,
                f"{to_datetime(run.started, zone):%Y-%m-%d %H:%M}",
                kept.get(run.id, "-"),
                _accuracy(run.scores, "candidate"),
                _accuracy(run.scores, "serving"),
                run.reason or run.status,
            )
            for run in read_runs(db)
        ]
    starter = (STARTER, "-", kept[STARTER], "-", "-", "The starter model.")
    print_table(("Run", "Started", "Model", "New", "Old", "Decision"), [*rows, starter])


@command.command()
@click.argument("run", type=int, required=False)
@options.home
def rollback(run: int | None) -> None:
    """Serve the model of RUN (0 is the starter), or else the one before the serving model."""
    from homeadl.cli.home import chosen_home
    from homeadl.home.models import roll_back

    with chosen_home() as (store, _), store.writing() as db:
        run = roll_back(store.folder, db, run)
    click.echo(f"The model of run {run} is serving." if run else "The starter model is serving.")


@command.command()
@options.home
def retrain() -> None:
    """Ask the daemon for a training run now."""
    from homeadl.cli.home import chosen_home
    from homeadl.events.times import wall_clock
    from homeadl.store.runs import request_run

    with chosen_home() as (store, _), store.writing() as db:
        request_run(db, wall_clock())
    click.echo("A run begins now, or when the daemon next starts; see 'homeadl models'.")


def _accuracy(scores: dict[str, Any], whose: str) -> str:
    return f"{scores[whose]['accuracy']:.1%}" if scores.get(whose) else "-"
