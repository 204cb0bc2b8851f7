"""Public data sets, each in the layout that its makers chose."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from homeadl.errors import InputError
from homeadl.sources.tables import read_lines
from homeadl.wearable.arrays import Floats
from homeadl.wearable.channels import axes_of
from homeadl.wearable.readers.rows import dataset_of
from homeadl.wearable.recordings import UNLABELLED, Dataset, Recording

_PHONE = axes_of("acc", "gyro")
_UCI_ACTIVITIES = (
    "WALKING", "WALKING_UPSTAIRS", "WALKING_DOWNSTAIRS", "SITTING", "STANDING", "LAYING",
)  # fmt: skip
_UCI_TEST_SUBJECTS = ("2", "4", "9", "10", "12", "13", "18", "20", "24")
_SPORTS = (
    "sitting", "standing", "lying_on_back", "lying_on_right", "upstairs", "downstairs",
    "standing_in_lift", "moving_in_lift", "walking", "treadmill_flat", "treadmill_inclined",
    "running", "stepper", "cross_trainer", "cycling_horizontal", "cycling_vertical", "rowing",
    "jumping", "basketball",
)  # fmt: skip
_SPORTS_CHANNELS = axes_of(
    *(
        f"{place}_{sensor}"
        for place in ("torso", "right_arm", "left_arm", "right_leg", "left_leg")
        for sensor in ("acc", "gyro", "mag")
    )
)
_NUMBER = r"\s*(-?[\d.]+(?:E-?\d+)?)"
_WISDM_RECORD = re.compile(rf"(\d+),([A-Za-z]+),(\d+),{_NUMBER},{_NUMBER},{_NUMBER}")


def read_hapt(folder: Path) -> Dataset:
    """HAPT's ``RawData``. The transitions between its six activities count as unlabelled."""
    spans = _numbers(folder / "labels.txt", 5).astype(int)
    recordings = []
    for path in sorted(folder.glob("acc_exp*_user*.txt")):
        experiment, user = _numbers_in(path.name)
        sensors = [_numbers(path, 3), _numbers(path.with_name(path.name.replace("acc", "gyro")), 3)]
        values = np.hstack([sensor[: min(map(len, sensors))] for sensor in sensors])
        activity = np.full(len(values), UNLABELLED)
        for _, _, number, first, last in spans[spans[:, 0] == experiment]:
            if number <= len(_UCI_ACTIVITIES):
                activity[first - 1 : last] = number - 1
        recordings.append(Recording(str(user), np.arange(len(values)) / 50, values, activity))
    return Dataset("HAPT", _PHONE, _UCI_ACTIVITIES, recordings, _UCI_TEST_SUBJECTS)


def read_motionsense(folder: Path) -> Dataset:
    """MotionSense's ``A_DeviceMotion_data``: a recording for each trial of each person."""
    trials = {path: path.parent.name.split("_")[0] for path in sorted(folder.glob("*_*/sub_*.csv"))}
    activities = tuple(sorted(set(trials.values())))
    recordings = []
    for path, activity in trials.items():
        table = pd.read_csv(path, dtype=np.float32)
        gravity, own, rotation = (
            table[[f"{sensor}.{axis}" for axis in "xyz"]].to_numpy()
            for sensor in ("gravity", "userAcceleration", "rotationRate")
        )
        values = np.hstack([gravity + own, rotation])
        labels = np.full(len(values), activities.index(activity))
        subject = path.stem.removeprefix("sub_")
        recordings.append(Recording(subject, np.arange(len(values)) / 50, values, labels))
    return Dataset("MotionSense", _PHONE, activities, recordings)


def read_sports(folder: Path) -> Dataset:
    """Daily and Sports Activities: the 5-second files of each person's activity, joined again."""
    recordings = []
    for person in sorted({path.parent for path in folder.glob("a[01]?/p*/s*.txt")}):
        parts = {_numbers_in(p.name)[0]: _numbers(p, 45) for p in sorted(person.glob("s*.txt"))}
        time = np.concatenate([5 * (n - 1) + np.arange(len(p)) / 25 for n, p in parts.items()])
        labels = np.full(len(time), range(len(_SPORTS))[int(person.parent.name[1:]) - 1])
        recordings.append(Recording(person.name[1:], time, np.vstack([*parts.values()]), labels))
    return Dataset("Daily and Sports Activities", _SPORTS_CHANNELS, _SPORTS, recordings)


def read_uci_har(folder: Path) -> Dataset:
    """UCI HAR's inertial signals, which are published as overlapping windows, joined again."""
    train, test = (
        list(_uci_recordings(folder / split)) if (folder / split).is_dir() else []
        for split in ("train", "test")
    )
    test_subjects = tuple(recording.subject for recording in test)
    return Dataset("UCI HAR", _PHONE, _UCI_ACTIVITIES, train + test, test_subjects)


def read_wisdm(path: Path) -> Dataset:
    """WISDM 1.1's raw file. Records that lack a value or a time, as some do, are left out."""
    records = [record for line in read_lines(path) for record in _WISDM_RECORD.findall(line)]
    rows = pd.DataFrame(records, columns=["subject", "label", "time", *axes_of("acc")])
    rows["time"] = rows["time"].astype(float) / 1e9
    return dataset_of("WISDM", rows[rows["time"] > 0], axes_of("acc"))


def is_wisdm(path: Path) -> bool:
    """Whether a file begins as WISDM's does."""
    return _WISDM_RECORD.match(next(read_lines(path), "")) is not None


def _uci_recordings(folder: Path) -> Iterator[Recording]:
    signals = axes_of("total_acc", "body_gyro")
    windows = np.stack(
        [_numbers(folder / "Inertial Signals" / f"{s}_{folder.name}.txt", 128) for s in signals], 2
    )
    subjects, labels = (
        _numbers(folder / f"{name}_{folder.name}.txt", 1)[:, 0].astype(int)
        for name in ("subject", "y")
    )
    for subject in np.unique(subjects):
        own = windows[subjects == subject]
        follows = np.r_[False, np.isclose(own[1:, :64], own[:-1, 64:], atol=1e-5).all(axis=(1, 2))]
        # How long the gaps were is not published: each becomes one window's length.
        time = (np.cumsum(np.where(follows, 64, 256))[:, None] + np.arange(128)) / 50
        new = ~follows[:, None] | (np.arange(128) >= 64)
        activity = np.repeat(labels[subjects == subject] - 1, new.sum(axis=1))
        yield Recording(str(subject), time[new], own[new], activity)


def _numbers(path: Path, columns: int) -> Floats:
    with path.open(encoding="utf-8-sig") as file:
        table = np.loadtxt((line.replace(",", " ") for line in file), dtype=np.float32, ndmin=2)
    if table.shape[1] != columns:
        raise InputError(f"{path} should have {columns} numbers a line; fetch it again")
    return table


def _numbers_in(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", name)]
