"""``homeadl restore``"""

from pathlib import Path

import click

from homeadl.cli import options


@click.command("restore", short_help="Bring back a backup.")
@click.argument("file", type=options.EXISTING_FILE, required=False)
@options.data_dir
@options.config
def command(file: Path | None, data_dir: Path | None, config: Path | None) -> None:
    """Put FILE, or the data folder's newest backup, in use. What it replaces is set aside.

    Stop the daemon first.
    """
    from homeadl.settings import load_settings
    from homeadl.store.backups import list_backups, restore
    from homeadl.store.folder import Folder

    folder = Folder(load_settings(config, data_dir=data_dir).data_dir)
    backup = file or next(iter(list_backups(folder)), None)
    if backup is None:
        raise click.ClickException(f"{folder.backups} holds no backup; name the file to restore")
    was_there = folder.database.exists()
    folder.prepare()
    with folder.locked("daemon", wait=False), folder.locked("writer"):
        place = restore(folder, backup)
    aside = f" What was there before is in {place}." if was_there else ""
    click.echo(f"Restored {backup}.{aside}")
