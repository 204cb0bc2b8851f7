"""Each layout is written here from its description, with made-up numbers."""

import shutil

import numpy as np
import pandas as pd
import pytest

from homeadl.errors import InputError
from homeadl.wearable.readers import archives, read_dataset
from homeadl.wearable.windows import Windows

SIGNAL = np.random.default_rng(0).normal(0.58, 0.05, size=(640, 45)).round(5)


def write(path, table, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, table, fmt="%.8g", **options)


@pytest.fixture
def hapt(tmp_path):
    folder = tmp_path / "hapt" / "RawData"
    for experiment, user in ((1, 1), (3, 2)):
        write(folder / f"acc_exp0{experiment}_user0{user}.txt", SIGNAL[:, :3])
        write(folder / f"gyro_exp0{experiment}_user0{user}.txt", SIGNAL[:, 3:6])
    write(folder / "labels.txt", [[1, 1, 5, 2, 200], [1, 1, 7, 201, 300], [3, 2, 1, 1, 640]])
    return folder.parent


def test_hapt_counts_from_one_and_leaves_transitions_unlabelled(hapt):
    data = read_dataset(hapt)
    first = data.recordings[0]
    assert data.subjects == ["1", "2"]
    assert first.activity[[0, 1, 199, 200]].tolist() == [-1, 4, 4, -1]
    assert data.activities[4] == "STANDING"
    np.testing.assert_allclose(first.values, SIGNAL[:, :6], atol=1e-6)


@pytest.mark.parametrize("kind", ["zip", "xztar"])
def test_an_archive_within_an_archive(hapt, tmp_path, kind):
    shutil.make_archive(tmp_path / "outer" / "inner", kind, hapt)
    download = shutil.make_archive(tmp_path / "download", "zip", tmp_path / "outer")
    assert read_dataset(tmp_path / download).name == "HAPT"


def test_damaged_and_huge_downloads_are_refused(hapt, tmp_path, monkeypatch):
    archive = tmp_path / shutil.make_archive(tmp_path / "hapt", "xztar", hapt)
    (tmp_path / "cut.tar.xz").write_bytes(archive.read_bytes()[:-900])
    with pytest.raises(InputError, match="cannot be unpacked"):
        read_dataset(tmp_path / "cut.tar.xz")
    monkeypatch.setattr(archives, "LARGEST_UNPACKED", 1000)
    with pytest.raises(InputError, match="unpacks to over"):
        read_dataset(archive)
    (hapt / "RawData" / "labels.txt").write_text("1 1 five 2 200")
    with pytest.raises(InputError, match="is damaged"):
        read_dataset(hapt)


def test_an_unknown_folder_lists_what_is_known(tmp_path):
    with pytest.raises(InputError, match="none of HAPT"):
        read_dataset(tmp_path)


def test_motionsense_adds_gravity_back(tmp_path):
    sensors = ("gravity", "rotationRate", "userAcceleration")
    table = pd.DataFrame(SIGNAL[:, :9] / 2, columns=[f"{s}.{a}" for s in sensors for a in "xyz"])
    for trial in ("wlk_7", "wlk_15", "sit_5"):
        (tmp_path / trial).mkdir()
        table.to_csv(tmp_path / trial / "sub_12.csv")
    data = read_dataset(tmp_path)
    assert (data.activities, data.subjects, len(data.recordings)) == (("sit", "wlk"), ["12"], 3)
    expected = np.hstack([SIGNAL[:, :3] + SIGNAL[:, 6:9], SIGNAL[:, 3:6]]) / 2
    np.testing.assert_allclose(data.recordings[0].values, expected, atol=1e-6)


def test_daily_and_sports_joins_files_that_follow_each_other(tmp_path):
    for part in (1, 2, 4):
        write(tmp_path / f"data/a12/p3/s0{part}.txt", 9.80665 * SIGNAL[:125], delimiter=",")
    data = read_dataset(tmp_path).narrowed(["left_leg_acc"])
    windows = Windows.cut(data)
    assert (data.subjects, data.activities[windows.activity[0]], windows.rate) == (
        ["3"],
        "running",
        25,
    )
    assert np.bincount(windows.stretch).tolist() == [7, 3]
    np.testing.assert_allclose(data.recordings[0].values[:125], SIGNAL[:125, 36:39], atol=1e-5)


def test_uci_har_windows_are_joined_where_they_overlap(tmp_path):
    for split, subject in (("train", 1), ("test", 2)):
        folder = tmp_path / "UCI HAR Dataset" / split
        names = [f"{sensor}_{axis}" for sensor in ("total_acc", "body_gyro") for axis in "xyz"]
        for column, name in enumerate(names):
            rows = [SIGNAL[first : first + 128, column] for first in (0, 64, 128, 400)]
            write(folder / "Inertial Signals" / f"{name}_{split}.txt", rows)
        write(folder / f"subject_{split}.txt", [subject] * 4)
        write(folder / f"y_{split}.txt", [5, 5, 5, 1])
    data = read_dataset(tmp_path)
    recording = data.recordings[0]
    assert data.test_subjects == ("2",)
    np.testing.assert_allclose(recording.values, SIGNAL[np.r_[:256, 400:528], :6], atol=1e-6)
    assert np.flatnonzero(np.diff(recording.time) > 0.03).tolist() == [255]
    assert recording.activity.tolist() == [4] * 256 + [0] * 128


def test_wisdm_with_shared_lines_and_broken_records(tmp_path):
    records = [f"33,Jogging,{(900 + n) * 50_000_000},0.0,9.80665,-1.2E-4;" for n in range(60)]
    lines = ["".join(records[:2]), "33,Jogging,0,0,0,0.0;", "33,Jogging,7,1,2,;", "", *records[2:]]
    (tmp_path / "WISDM_ar_v1.1_raw.txt").write_text("\n".join(lines))
    for path in (tmp_path, tmp_path / "WISDM_ar_v1.1_raw.txt"):
        (recording,) = read_dataset(path).recordings
        np.testing.assert_allclose(recording.time, 45 + np.arange(60) / 20)
        np.testing.assert_allclose(recording.values[:, 1], 1, atol=1e-6)
