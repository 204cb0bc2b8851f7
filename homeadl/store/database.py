"""Opening the database, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, Engine, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError

from homeadl.errors import DamagedError, StoreError
from homeadl.store.folder import Folder
from homeadl.store.schema import FORMAT


def open_engine(file: Path) -> Engine:
    """An engine whose commits survive a power cut, and which begins no transaction unasked."""

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(file, 30, isolation_level=None, check_same_thread=False)
        connection.executescript(
            "PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; PRAGMA journal_size_limit=8000000"
        )
        return connection

    return create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)


@contextmanager
def explained(file: Path) -> Iterator[None]:
    """Turn SQLite's complaints about the file or the disk into errors that say what to do."""
    try:
        yield
    except DBAPIError as error:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise DamagedError(
                f"{file} is damaged ({error.orig}); 'homeadl restore' brings back the last backup"
            ) from error
        if isinstance(error.orig, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
            raise StoreError(
                f"cannot use {file}: {error.orig}; check the disk's free space and permissions"
            ) from error
        raise


def format_of(db: Connection) -> str | None:
    """The database's revision, or None if it is empty."""
    tables = db.exec_driver_sql("SELECT name FROM sqlite_master").scalars().all()
    if "alembic_version" in tables:
        return db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if tables:
        raise StoreError("that database is not homeadl's; give another --data-dir")
    return None


class Store:
    """An open database, brought up to date. Any thread or process may open its own."""

    def __init__(self, path: Path, *, create: bool = True) -> None:
        self.folder = Folder(path)
        if not create and not self.folder.database.exists():
            raise StoreError(f"{path} holds no homeadl database; check --data-dir")
        self.folder.prepare()
        self.engine = open_engine(self.folder.database)
        self._writer: Connection | None = None
        try:
            with self.reading() as db:
                current = format_of(db) == FORMAT
            if not current:
                from homeadl.store.migrate import migrate

                migrate(self)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A steady view of the database, which delays no writer."""
        with explained(self.folder.database), self.engine.connect() as db:
            db.exec_driver_sql("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is on the disk when the block ends, or else not at all.

        The file lock makes writers queue in turn rather than poll, and keeps a checkpoint from
        ever running beside a write, which SQLite before 3.51.3 can get wrong.
        """
        with self.folder.locked("writer"), explained(self.folder.database):
            db = self._writer = self._writer or self.engine.connect()
            try:
                db.exec_driver_sql("BEGIN IMMEDIATE")
                yield db
                db.commit()
            except BaseException:
                self._writer = None
                db.close()
                raise

    def pragma(self, statement: str) -> None:
        """Run a pragma that writes, and so can stand neither in a transaction nor beside one."""
        folder = self.folder
        with folder.locked("writer"), explained(folder.database), self.engine.connect() as db:
            db.exec_driver_sql(f"PRAGMA {statement}")

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
            self._writer = None
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def outside_changes(db: Connection) -> int:
    """A number that moves whenever a connection other than ``db`` commits."""
    return int(db.exec_driver_sql("PRAGMA data_version").scalar_one())
