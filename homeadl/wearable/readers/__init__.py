"""Reading a data set, as a file, a folder or the archive that it was downloaded in."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from homeadl.errors import InputError
from homeadl.wearable.readers import published
from homeadl.wearable.readers.archives import is_archive, unpack
from homeadl.wearable.readers.table import read_sensor_tables, read_table
from homeadl.wearable.recordings import Dataset
from homeadl.wearable.sampling import sampling_rate
from homeadl.wearable.units import in_gravities

RATES_HZ = (8, 5000)

_LAYOUTS = (  # a file that gives a data set away, how far above it the set begins, its reader
    ("acc_exp*_user*.txt", 1, published.read_hapt),
    ("a[01]?/p*/s??.txt", 3, published.read_sports),
    ("Inertial Signals/total_acc_x_*.txt", 3, published.read_uci_har),
    ("WISDM*_raw.txt", 0, published.read_wisdm),
    ("???_*/sub_*.csv", 2, published.read_motionsense),
)
_PHYPHOX = ("Raw Data", "Accelerometer", "Gyroscope", "Linear Acceleration", "Magnetometer")


def read_dataset(path: Path) -> Dataset:
    """Read whatever ``path`` holds, with acceleration in g."""
    if path.is_dir() or is_archive(path):
        data = _read_bundle(path, path, depth=2)
    else:
        data = published.read_wisdm(path) if published.is_wisdm(path) else read_table(path)
    if not RATES_HZ[0] <= (rate := sampling_rate(data.recordings)) <= RATES_HZ[1]:
        raise InputError(
            f"{path} has {rate:.3g} samples a second, and {RATES_HZ[0]} to {RATES_HZ[1]} are "
            "needed; give time in seconds with its fraction, or head its column 'time (ms)'"
        )
    return in_gravities(data)


def _read_bundle(path: Path, given: Path, depth: int) -> Dataset:
    """A folder or an archive. Several downloads are an archive within an archive."""
    if not path.is_dir():
        with TemporaryDirectory() as folder:
            unpack(path, Path(folder))
            return _read_bundle(Path(folder), given, depth - 1)
    files = sorted(f.absolute() for f in path.rglob("[!.]*") if f.is_file())
    if data := _read_published(files, given):
        return data
    tables = [file for file in files if ".csv" in file.suffixes and file.parent.name != "meta"]
    sensors = [table for name in _PHYPHOX for table in tables if table.stem == name]
    if sensors and len({table.parent for table in sensors}) == 1:
        return read_sensor_tables(given.name, sensors)
    archives = [file for file in files if file.suffix != ".csv" and is_archive(file)]
    archives = [file for file in archives if "DeviceMotion" in file.name] or archives
    if len(archives) == 1 and depth:
        return _read_bundle(archives[0], given, depth)
    if len(tables) == 1:
        return read_table(tables[0])
    raise InputError(
        f"{given} holds none of HAPT, MotionSense, Daily and Sports Activities, UCI HAR, WISDM or "
        "a phyphox export; give one of those, or a CSV file of subject,time,label and channels"
    )


def _read_published(files: list[Path], given: Path) -> Dataset | None:
    for pattern, levels, read in _LAYOUTS:
        if sign := next((file for file in files if file.match(pattern)), None):
            try:
                data = read([sign, *sign.parents][levels])
                if not all(np.isfinite(recording.values).all() for recording in data.recordings):
                    raise ValueError("a value is missing")
            except (ValueError, LookupError) as error:
                cause = str(error).strip().splitlines()[0]
                raise InputError(f"{given} is damaged ({cause}); fetch it again") from error
            return data
    return None
