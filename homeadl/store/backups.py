"""Backups: a zip of a checked copy of the database, with the model files."""

import shutil
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from homeadl.errors import DamagedError, StoreError
from homeadl.store.database import Store, explained, format_of, open_engine
from homeadl.store.folder import Folder, put_in_place, stamp


def list_backups(folder: Folder, reason: str = "*") -> list[Path]:
    """The folder's own backups, newest first."""
    return sorted(folder.backups.glob(f"*-{reason}.zip"), reverse=True)


def back_up(store: Store, target: Path | None = None, reason: str = "manual") -> Path:
    """Write a backup while the daemon runs on. It gets its name only once it is verified."""
    folder = store.folder
    target = target or folder.backups / f"{stamp()}-{reason}.zip"
    with folder.locked("backup"):
        for leftover in folder.backups.glob(".draft-*"):
            shutil.rmtree(leftover)
        with TemporaryDirectory(prefix=".draft-", dir=target.parent) as scratch:
            copy, draft = Path(scratch) / folder.database.name, Path(scratch) / "backup.zip"
            with explained(folder.database), store.engine.connect() as db:
                db.exec_driver_sql("VACUUM INTO ?", (str(copy),))
            _verify(copy, folder.database)
            draft.touch(mode=0o600)
            with ZipFile(
                draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as zipped:
                zipped.write(copy, copy.name)
                for model in folder.models.glob("*.npz"):
                    zipped.write(model, model.relative_to(folder.path))
            with ZipFile(draft) as zipped:
                if zipped.testzip():
                    raise StoreError(f"{target} did not read back as written; check the disk")
            put_in_place(draft, target)
    return target


def prune_backups(folder: Folder, keep: int) -> None:
    """Keep the newest nightly backups. Those made by hand or before an upgrade all stay."""
    for old in list_backups(folder, "nightly")[keep:]:
        old.unlink()


def restore(folder: Folder, backup: Path) -> Path:
    """Check a backup, then put it in use. Return where the files that it replaces were set aside.

    The caller holds the daemon's lock, and has no connection open.
    """
    with TemporaryDirectory(prefix=".draft-", dir=folder.backups) as scratch:
        unpacked = Folder(Path(scratch))
        try:
            with ZipFile(backup) as zipped:
                zipped.extract(unpacked.database.name, scratch)
                models = [name for name in zipped.namelist() if name.startswith("models/")]
                zipped.extractall(scratch, models)
        except (BadZipFile, EOFError, KeyError, zlib.error) as error:
            raise DamagedError(f"{backup} is not a whole homeadl backup; try another") from error
        _verify(unpacked.database, backup)
        with Store(unpacked.path) as store:  # upgrades an old format, and refuses a newer one
            store.pragma("journal_mode=WAL")
        unpacked.database.chmod(0o600)
        place = set_database_aside(folder)
        for model in unpacked.models.glob("*.npz"):
            put_in_place(model, folder.models / model.name)
        put_in_place(unpacked.database, folder.database)
    return place


def set_database_aside(folder: Folder) -> Path:
    """Move the database out of use, with its journal and the models that its runs name."""
    files = [*folder.path.glob(f"{folder.database.name}*"), *folder.models.glob("*.npz")]
    return folder.set_aside(*files)


def _verify(file: Path, origin: Path) -> None:
    engine = open_engine(file)
    try:
        with explained(origin), engine.connect() as db:
            verdict = db.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
            if verdict != "ok" or format_of(db) is None:
                raise DamagedError(f"{origin} fails its integrity check; restore an older backup")
    finally:
        engine.dispose()
