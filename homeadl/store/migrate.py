"""Bringing a database up to the current format: all the way, or not at all."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

from homeadl.errors import DamagedError, StoreError
from homeadl.store.backups import back_up, list_backups
from homeadl.store.database import Store, format_of

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries migrations/ inside the package; a checkout keeps it beside the package.
SCRIPTS = (_PACKAGE if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parent) / "migrations"


def migrate(store: Store) -> None:
    """Create the tables, or back the database up and upgrade it in one transaction."""
    config = Config()
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    file = store.folder.database
    with store.folder.locked("migration"):
        with store.reading() as db:
            found = format_of(db)
        if found == known[0]:
            return
        if found is None:
            if list_backups(store.folder):
                raise DamagedError(f"{file} is empty; 'homeadl restore' brings back a backup")
            store.pragma("journal_mode=WAL")
        elif found in known:
            back_up(store, reason=f"format-{found}")
        else:
            raise StoreError(
                f"{file} has format {found}, from a newer homeadl than this; "
                "nothing was changed: upgrade homeadl"
            )
        try:
            with store.writing() as db:
                config.attributes["connection"] = db
                command.upgrade(config, "head")
        except StoreError:
            raise
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise StoreError(
                f"upgrading {file} failed ({cause}); nothing was changed, "
                "so the homeadl that you had before still opens it"
            ) from error
