"""Model files: plain arrays and a note in JSON, which any later release of numpy can read."""

import json
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from homeadl.errors import ModelError

_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, RuntimeError, TypeError, ValueError)


def write_arrays(path: Path, about: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    """Write a model file. ``path`` holds the old file or the new one, never a part."""
    part = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with part.open("wb") as file:
            np.savez_compressed(file, about=json.dumps(about), **arrays)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


@contextmanager
def read_arrays(
    path: Path, format_key: str, newest: int, remedy: str
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Yield a file's note and arrays. Any fault in them, also in the block, is a ModelError."""
    with path.open("rb") as file:
        try:
            arrays = dict(np.load(file, allow_pickle=False))
            about = json.loads(str(arrays["about"]))
            if about[format_key] > newest:
                raise ModelError(f"{path} is from a newer homeadl; upgrade, or train again")
            yield about, arrays
        except (*_DAMAGE, OSError) as error:
            raise ModelError(f"{path} is damaged or not such a model; {remedy}") from error
