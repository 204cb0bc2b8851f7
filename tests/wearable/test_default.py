from itertools import product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from homeadl.wearable.channels import axes_of
from homeadl.wearable.default import posture
from homeadl.wearable.default.body import Body
from homeadl.wearable.default.smoothing import smooth
from homeadl.wearable.default.variety import reworn
from homeadl.wearable.model import Model
from homeadl.wearable.readers import read_dataset
from homeadl.wearable.simulator import simulate
from homeadl.wearable.windows import Windows

ACC, GYRO = list(axes_of("acc")), list(axes_of("gyro"))


def accuracy(model, data):
    windows = model.cut(data)
    right = model.label(windows).activity == np.array(data.activities)[windows.activity]
    return right[windows.labelled].mean()


def leaning(model, path):
    """Each labelled window's degrees from upright, its lean forward, and its activity."""
    data = read_dataset(path)
    windows = model.cut(data)
    gait = posture.Gait.of(model.pipeline.features.body, windows)
    upright = posture.uprights(windows, gait.frames, gait.stepping)
    tilt, *_, forward, _ = posture.leaning(gait.verticals, upright)[windows.labelled].T
    return np.degrees(tilt), forward, np.array(data.activities)[windows.activity[windows.labelled]]


def turned(table, degrees, axis="y"):
    table, turn = table.copy(), Rotation.from_euler(axis, degrees, degrees=True)
    for sensor in (ACC, GYRO):
        table[sensor] = turn.apply(table[sensor].to_numpy(copy=True))
    return table


@pytest.mark.parametrize("axis", "xyz")
def test_a_sensor_worn_back_to_front_or_upside_down(model, saved, stranger, axis):
    assert accuracy(model, read_dataset(saved(turned(stranger, 180, axis)))) > 0.95


@pytest.mark.parametrize("rate", [12, 20, 104])
def test_a_new_person_at_any_rate(model, saved, rate):
    assert accuracy(model, read_dataset(saved(simulate(4, rate=rate).query("subject == 4")))) > 0.95


def test_a_recording_with_no_walking(model, saved, stranger):
    assert accuracy(model, read_dataset(saved(stranger.query("label in ('sit', 'stand')")))) > 0.95


@pytest.mark.parametrize(
    "names",
    [
        {name: name for name in ACC},
        {"acc_x": "pulse", "acc_z": "strain", "gyro_x": "flat"},
        {name: f"Hip {name}" for name in axes_of("acc", "gyro")},
    ],
    ids=["accelerometer", "no triad", "named place"],
)
def test_other_sensors(saved, names):
    table = simulate(3, bouts=4)[["subject", "time", "label", *names]].rename(columns=names)
    data = read_dataset(saved(table.assign(flat=0)))
    model = Model.fit("default", Windows.cut(data.without(["3"])), data.activities)
    assert accuracy(model, data.without(["1", "2"])) > 0.7


def test_training_with_no_walking(people):
    data = people.narrowed(activities=["sit", "stand"])
    model = Model.fit("default", Windows.cut(data.without(["3"])), data.activities)
    assert model.pipeline.near_walking is None
    assert accuracy(model, data.without(["1", "2"])) > 0.95


def test_posture_is_measured_from_the_persons_own_walking(model, saved, stranger):
    assert model.pipeline.near_walking is not None
    degrees, forward, activity = leaning(model, saved(turned(stranger.query("label != 'run'"), 40)))
    np.testing.assert_allclose(degrees[activity == "sit"], 30, atol=3)
    np.testing.assert_allclose(degrees[activity == "stand"], 0, atol=3)
    assert np.abs(forward[activity == "sit"]).min() > 0.4


def test_a_sensor_put_on_anew_is_not_judged_against_earlier_walking(model, saved, stranger):
    table, standing = stranger.query("label != 'run'").copy(), stranger["label"] == "stand"
    table.loc[standing] = turned(table.loc[standing], 180)
    degrees, _, activity = leaning(model, saved(table))
    assert np.isnan(degrees).tolist() == (activity == "stand").tolist()


def test_walking_at_two_angles_gives_no_upright(model, saved, stranger):
    table = stranger.copy()
    second_walk = table.index[table["label"] == "walk"][240:]
    table.loc[second_walk] = turned(table.loc[second_walk], 90)
    assert np.isnan(leaning(model, saved(table))[0]).all()


def test_levelled_signals_do_not_depend_on_how_the_sensor_is_worn(people):
    windows = Windows.cut(people.narrowed(activities=["walk"]))
    samples = windows.samples[windows.labelled]
    body, turn = Body.find(people.channels, samples), Rotation.from_rotvec([1, 2, 3]).as_matrix()
    askew = np.hstack([turn @ samples[:, :3], turn @ samples[:, 3:]])
    np.testing.assert_allclose(body.levelled(askew), body.levelled(samples), atol=1e-4)


def test_sensors_at_one_place_turn_together_and_other_channels_stay():
    channels = (*axes_of("hip_acc", "wrist_acc", "hip_gyro"), "pulse")
    samples = np.ones((20, 10, 50), dtype=np.float32)
    body = Body.find(channels, samples)
    worn = reworn(body, samples, np.zeros(20, dtype=bool), np.random.default_rng(0))
    np.testing.assert_array_equal(worn[:, :3], worn[:, 6:9])
    assert not np.allclose(worn[:, :3], worn[:, 3:6])
    np.testing.assert_array_equal(worn[:, 9], 1)


def test_no_recording_bears_on_another(model, people):
    windows = Windows.cut(people)
    own = windows.subject == "2"
    together, alone = model.label(windows), model.label(windows[own])
    np.testing.assert_allclose(together.confidence[own], alone.confidence, atol=1e-4)


def test_smoothing_equals_a_sum_over_every_path():
    evidence, change = np.random.default_rng(0).random((4, 3)), np.array([1, 0.1, 0.5, 0.01])
    expected = np.zeros((4, 3))
    for path in map(np.array, product(range(3), repeat=4)):
        moves = change[1:] / 3 + (1 - change[1:]) * (path[1:] == path[:-1])
        expected[range(4), path] += evidence[range(4), path].prod() * moves.prod()
    np.testing.assert_allclose(smooth(evidence, change), expected / expected[0].sum())
