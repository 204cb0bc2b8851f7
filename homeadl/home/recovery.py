"""Coming back from a damaged database."""

import logging

from homeadl.errors import DamagedError
from homeadl.home.present import report_trouble
from homeadl.store import Store
from homeadl.store.backups import list_backups, restore, set_database_aside
from homeadl.store.folder import Folder
from homeadl.store.salvage import salvage

log = logging.getLogger(__name__)


def recover(folder: Folder, cause: str, now: int) -> None:
    """Set the database aside, and go on from the last good backup and what can still be read."""
    for backup in list_backups(folder):
        try:
            place, heir = restore(folder, backup), f"the backup {backup.name}"
            break
        except DamagedError as error:
            log.error("%s", error)
    else:
        place, heir = set_database_aside(folder), "a new database, as there is no good backup,"
        folder.set_aside(*list_backups(folder))
    with Store(folder.path) as store:
        saved = salvage(store, Folder(place))
        with store.writing() as db:
            report_trouble(
                db,
                now,
                f"{cause}. It was set aside in {place}, and {heir} took over, with {saved:,} "
                "records that could still be read. Check the latest doses and corrections.",
            )
