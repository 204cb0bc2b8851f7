"""Rescuing what a damaged database holds beyond the backup that replaces it."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import IntegrityError

from homeadl.store.database import Store
from homeadl.store.folder import Folder
from homeadl.store.schema import FORMAT

Row = tuple[Any, ...]


def salvage(store: Store, damaged: Folder) -> int:
    """Bring over each table that passes its check, and the latest readable rows of the rest.

    Returns how many rows the store gained. It works on a copy of the damaged files.
    """
    with TemporaryDirectory(prefix=".draft-", dir=store.folder.backups) as scratch:
        for file in damaged.path.glob(f"{damaged.database.name}*"):
            shutil.copy(file, scratch)
        with closing(sqlite3.connect(Folder(Path(scratch)).database)) as source:
            if list(_rows(source, "SELECT version_num FROM alembic_version")) != [(FORMAT,)]:
                return 0
            for model in damaged.path.glob("*.npz"):
                shutil.copy(model, store.folder.models)
            with store.writing() as db:
                tables = inspect(db).get_table_names()
                before = _size(db, tables)
                for table in tables:
                    _rescue(source, db, table)
                # An event whose sensor is lost would be given to the next new sensor.
                for table in ("events", "aliases"):
                    db.exec_driver_sql(
                        f"DELETE FROM {table} WHERE sensor_id NOT IN (SELECT id FROM sensors)"
                    )
                return max(_size(db, tables) - before, 0)


def _rescue(source: sqlite3.Connection, db: Connection, table: str) -> None:
    if list(_rows(source, f"PRAGMA integrity_check({table})")) == [("ok",)]:
        db.exec_driver_sql(f"DELETE FROM {table}")
    last = db.exec_driver_sql(f"SELECT coalesce(max(rowid), -1) FROM {table}").scalar_one()
    for order in ("ASC", "DESC"):  # from each end, as far as the damage
        rows = _rows(source, f"SELECT * FROM {table} WHERE rowid > {last} ORDER BY rowid {order}")
        while batch := [row for _, row in zip(range(5000), rows, strict=False)]:
            places = ", ".join("?" * len(batch[0]))
            with suppress(IntegrityError):
                db.exec_driver_sql(f"INSERT OR IGNORE INTO {table} VALUES ({places})", batch)


def _rows(source: sqlite3.Connection, query: str) -> Iterator[Row]:
    with suppress(sqlite3.DatabaseError):
        yield from source.execute(query)


def _size(db: Connection, tables: list[str]) -> int:
    return sum(db.exec_driver_sql(f"SELECT count(*) FROM {name}").scalar_one() for name in tables)
