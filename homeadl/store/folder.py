"""The data folder: where each file lies, who may read it, and who holds it."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex

from homeadl.errors import StoreError


@dataclass(frozen=True)
class Folder:
    """One home's files."""

    path: Path

    @property
    def database(self) -> Path:
        return self.path / "homeadl.db"

    @property
    def models(self) -> Path:
        return self.path / "models"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def aside(self) -> Path:
        return self.path / "set-aside"

    def session(self) -> str:
        """A name that this folder alone has, so that no other takes what a broker holds for it."""
        file = self.path / "session"
        if not file.exists():
            file.touch(mode=0o600)
            file.write_text(token_hex(4))
            _flush(file)
        return file.read_text()

    def prepare(self) -> None:
        """Make the folder, for its owner's eyes only: it shows when the home is empty."""
        self.path.mkdir(parents=True, exist_ok=True)
        # A folder with other things in it is not ours to close; our own files still are.
        if not any(self.path.iterdir()) and self.path.stat().st_uid == os.geteuid():
            self.path.chmod(0o700)
        for inner in (self.models, self.backups):
            inner.mkdir(mode=0o700, exist_ok=True)
        if not self.database.exists():
            self.database.touch(mode=0o600)

    def set_aside(self, *files: Path) -> Path:
        """Move files out of use, never deleting them, and return where they went."""
        self.aside.mkdir(mode=0o700, exist_ok=True)
        place = self.aside / stamp()
        place.mkdir()
        for file in files:
            if file.exists():
                file.rename(place / file.name)
        return place

    @contextmanager
    def locked(self, name: str, *, wait: bool = True) -> Iterator[None]:
        """Hold a lock against other threads and processes. It dies with its holder."""
        handle = os.open(self.path / f"{name}.lock", os.O_CREAT | os.O_RDWR, 0o600)
        try:
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
                raise StoreError(
                    f"a homeadl {name} is already running on {self.path}; stop it first, "
                    "or give another --data-dir"
                ) from None
            yield
        finally:
            os.close(handle)


def stamp() -> str:
    """The present, for file names that sort by age."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}"


def put_in_place(draft: Path, target: Path) -> None:
    """Rename a finished file so that a power cut leaves either all of it or none."""
    _flush(draft)
    draft.replace(target)
    _flush(target.parent)


def _flush(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
