"""``homeadl backup``"""

from pathlib import Path

import click

from homeadl.cli import options


@click.command("backup", short_help="Write a verified backup.")
@click.argument("file", type=options.NEW_FILE, required=False)
@options.data_dir
@options.config
def command(file: Path | None, data_dir: Path | None, config: Path | None) -> None:
    """Zip the database and models into FILE, or into the data folder. The daemon may be running."""
    from homeadl.cli.home import open_home
    from homeadl.store.backups import back_up

    if file and file.exists():
        raise click.ClickException(f"{file} exists already; give a new name")
    if file and not file.parent.is_dir():
        raise click.ClickException(f"there is no folder {file.parent}; make it first")
    with open_home(config, data_dir) as (store, _):
        click.echo(f"Wrote and verified {back_up(store, file)}")
