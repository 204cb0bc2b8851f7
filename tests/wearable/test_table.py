import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from homeadl.errors import InputError
from homeadl.wearable.channels import axes_of
from homeadl.wearable.readers import read_dataset
from homeadl.wearable.sampling import sampling_rate
from homeadl.wearable.simulator import simulate
from tests.wearable.conftest import shared

TABLE = simulate(2, bouts=2, bout_s=3)
CLEAN = TABLE.to_csv(index=False)
ACC, GYRO = list(axes_of("acc")), list(axes_of("gyro"))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "data.csv"

    def read(text):
        path.write_bytes((text if isinstance(text, str) else text.to_csv(index=False)).encode())
        return read_dataset(path)

    return read


def clock(table, spelling):
    moments = pd.Timestamp("2024-03-25 10:00") + pd.to_timedelta(table["time"], unit="s")
    return table.assign(time=moments.dt.strftime(spelling))


def with_cell(line, column, text):
    table = TABLE.astype(object)
    table.loc[line - 2, column] = text
    return table


VARIANTS = {
    "clean": CLEAN,
    "semicolons and decimal commas": TABLE.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "tabs": TABLE.to_csv(index=False, sep="\t"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title": "Export, time and motion\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,,,,,\n\n  \n", 3),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "index column": TABLE.to_csv(),
    "files joined": "".join(part.to_csv(index=False) for _, part in TABLE.groupby("subject")),
    "other headings": CLEAN.replace("subject,time,label,acc_x", "User,Time (s),ACTIVITY,accX"),
    "one label in capitals": with_cell(5, "label", TABLE["label"][3].upper()),
    "newest first": TABLE.sort_values(["subject", "time"], ascending=[True, False]),
    "shuffled": TABLE.sample(frac=1, random_state=0),
    "people interleaved": TABLE.sort_values("time", kind="stable"),
    "rows twice": TABLE.loc[TABLE.index.repeat(2)],
    "milliseconds": TABLE.assign(time=TABLE["time"] * 1000).rename(columns={"time": "time (ms)"}),
    "dates": clock(TABLE, "%Y-%m-%dT%H:%M:%S.%f"),
    "day first": clock(TABLE, "%d/%m/%Y %H:%M:%S.%f"),
    "metres a second squared": TABLE.assign(**TABLE[ACC] * 9.80665),
    "degrees": TABLE.assign(**np.degrees(TABLE[GYRO])).rename(
        columns={name: f"{name} [deg/s]" for name in GYRO}
    ),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, name):
    data = read(VARIANTS[name])
    assert data.channels == (*ACC, *GYRO)
    assert sorted(recording.subject for recording in data.recordings) == ["1", "2"]
    for recording in data.recordings:
        truth = TABLE[TABLE["subject"] == int(recording.subject)]
        np.testing.assert_allclose(recording.time, truth["time"], atol=1e-6)
        np.testing.assert_allclose(recording.values, truth[ACC + GYRO], atol=1e-5)
        assert [data.activities[n] for n in recording.activity] == truth["label"].tolist()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        (TABLE.drop(columns="time"), "no header with a time column"),
        ("time,ax,ay,az\n", "no rows"),
        (TABLE[["time", "label"]], "no column holds a channel"),
        (TABLE.rename(columns={"acc_y": "AX"}), "two columns are both acc_x"),
        (with_cell(7, "acc_y", "oops"), "line 7: 'oops' in acc_y is no number"),
        (with_cell(7, "acc_y", "1e30"), "line 7: .* too large"),
        (with_cell(9, "time", ""), "line 9: an empty cell is no time"),
        (with_cell(9, "subject", ""), "line 9: an empty cell names no subject"),
        (CLEAN + "2,9,sit,1,2,3,4,5,6,7\n", "line 242 has more cells"),
        (CLEAN + "2,9,sit,1,2,3,4,5,6,7,8\n", "do not fit"),
        (TABLE.assign(time=TABLE["time"] * 1000), "0.02 samples a second"),
        (TABLE.assign(time=TABLE["time"] // 1), "1 samples a second"),
        (clock(TABLE, "03/04/2024 %H:%M:%S.%f"), "day/month or month/day"),
        ("time," + ",".join(f"c{n}" for n in range(129)), "over 128 channels"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_clock_that_starts_again_begins_a_new_recording(read):
    assert [len(r.time) for r in read(TABLE.assign(subject="Ann")).recordings] == [120, 120]


def test_a_short_hole_is_filled_and_a_long_one_becomes_a_gap(read):
    table = TABLE.copy()
    table.loc[[10, *range(30, 50)], "acc_x"] = np.nan
    recording = read(table).recordings[0]
    assert recording.values[10, 0] == pytest.approx(TABLE["acc_x"][[9, 11]].mean())
    assert np.diff(recording.time).max() == pytest.approx(21 / 20)


def test_the_unit_is_found_in_a_recording_of_jumps_alone(read):
    in_flight = np.arange(len(TABLE)) % 10 > 3
    jumps = TABLE.assign(acc_x=np.where(in_flight, 0, 2.5 * 9.80665), acc_y=0, acc_z=0)
    assert read(jumps).recordings[0].values[0, 0] == pytest.approx(2.5)


def test_an_empty_label_is_no_activity(read):
    data = read(with_cell(2, "label", ""))
    assert data.recordings[0].activity[0] == -1
    assert data.activities == ("sit", "stand")


def test_a_phyphox_archive_joins_its_sensors_on_one_clock(tmp_path):
    def export(sensor, unit, time, value):
        headings = [f"{sensor} {axis} ({unit})" for axis in "xyz"]
        return pd.DataFrame({"Time (s)": time} | dict.fromkeys(headings, value)).to_csv(index=False)

    fast, slow = np.arange(500) / 100, np.arange(300) / 60 + 0.003
    with zipfile.ZipFile(tmp_path / "walk.zip", "w") as archive:
        archive.writestr("Accelerometer.csv", export("Acceleration", "m/s^2", fast, 9.80665))
        archive.writestr("Gyroscope.csv", export("Gyroscope", "rad/s", slow, slow))
        archive.writestr("meta/device.csv", "property,value\n")
    data = read_dataset(tmp_path / "walk.zip")
    assert data.channels == (*ACC, *GYRO)
    np.testing.assert_allclose(data.recordings[0].values[:, 0], 1)
    np.testing.assert_allclose(data.recordings[0].values[:, 3], fast, atol=0.01)


@pytest.mark.parametrize("rate", [100, 421])
def test_real_phyphox_exports(rate):
    data = read_dataset(shared(f"phyphox/walking_{rate}hz.csv.xz"))
    assert data.channels == tuple(ACC)
    assert sampling_rate(data.recordings) == pytest.approx(rate, rel=0.01)


@given(st.integers(0, 400), st.text(',;"\n\r\t -.eE019x\0', max_size=6))
def test_damage_is_read_or_refused_but_never_crashes(read, place, junk):
    try:
        data = read(CLEAN[:place] + junk + CLEAN[place + 2 :])
    except InputError as error:
        assert "\n" not in str(error)  # noqa: PT017
    else:
        assert all(
            np.isfinite(r.values).all() and np.diff(r.time).min() > 0 for r in data.recordings
        )
