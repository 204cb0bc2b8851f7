"""Zip and tar archives."""

import lzma
import tarfile
import zipfile
import zlib
from pathlib import Path

from homeadl.errors import InputError

LARGEST_UNPACKED = 8 * 2**30

_ENDINGS = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


def is_archive(path: Path) -> bool:
    """Whether a file is named as an archive."""
    return path.name.lower().endswith(_ENDINGS)


def unpack(path: Path, folder: Path) -> None:
    """Unpack into ``folder``, and nowhere else."""
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                _check_size(path, sum(member.file_size for member in archive.infolist()))
                archive.extractall(folder)
            return
        with tarfile.open(path) as members:
            size = 0
            for member in members:
                _check_size(path, size := size + member.size)
                if member.isfile():
                    members.extract(member, folder, filter="data")
    except (
        zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error, EOFError, RuntimeError
    ) as error:  # fmt: skip
        cause = str(error).splitlines()[0].rstrip(":")
        raise InputError(f"{path.name} cannot be unpacked ({cause}); fetch it again") from error


def _check_size(path: Path, size: int) -> None:
    if size > LARGEST_UNPACKED:
        raise InputError(
            f"{path.name} unpacks to over {LARGEST_UNPACKED // 2**30} GB; "
            "unpack it yourself, and give the folder"
        )
