import numpy as np
import pytest

from homeadl.errors import InputError
from homeadl.wearable.recordings import Dataset, Recording
from homeadl.wearable.sampling import low_pass
from homeadl.wearable.windows import Windows


def tone(hertz, time):
    return np.sin(2 * np.pi * hertz * time)


def recording(time, values=None, activity=0, subject="1"):
    values = time if values is None else values
    return Recording(subject, time, values[:, None], np.broadcast_to(activity, time.shape))


def cut(*recordings, rate=None):
    return Windows.cut(Dataset("data", ("signal",), ("sit", "walk"), recordings), rate)


def test_no_window_crosses_a_gap_or_a_change_of_person():
    time = np.r_[0:250, 300:550] / 50
    windows = cut(recording(time), recording(11 + np.arange(250) / 50, subject="2"))
    np.testing.assert_allclose(windows.start[::3], [0, 6, 11])
    assert windows.stretch.tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert windows.subject.tolist() == ["1"] * 6 + ["2"] * 3
    np.testing.assert_allclose(np.diff(windows.samples), 0.02, atol=1e-5)


def test_a_window_of_two_activities_has_no_label():
    time = np.arange(400) / 50
    assert cut(recording(time, activity=(time >= 4) * 1)).activity.tolist() == [0, 0, -1, -1, 1]


@pytest.mark.parametrize("rate", [20, 33, 100, 421])
def test_resampling_keeps_a_slow_tone_in_its_place(rate):
    time = 1.7e9 + np.arange(20 * rate) / rate
    windows = cut(recording(time, tone(2, time - 1.7e9)), rate=50)
    expected = tone(2, windows.start[5] - 1.7e9 + np.arange(125) / 50)
    np.testing.assert_allclose(windows.samples[5, 0], expected, atol=0.03)


def test_a_fast_tone_does_not_fold_down_into_a_slow_one():
    time = np.arange(4210) / 421
    windows = cut(recording(time, tone(48, time)))
    assert windows.rate == 50
    assert np.abs(windows.samples[3]).max() < 0.01


def test_an_uneven_clock_is_evened_out():
    time = (np.arange(1000) + np.random.default_rng(0).uniform(-0.4, 0.4, 1000)) / 50
    windows = cut(recording(time, tone(1, time)))
    expected = tone(1, windows.start[5] + np.arange(125) / 50)
    np.testing.assert_allclose(windows.samples[5, 0], expected, atol=0.02)


def test_the_filter_passes_slow_stops_fast_and_spares_low_rates():
    time = np.arange(500) / 50
    signals = np.column_stack([tone(5, time), tone(23, time)])
    np.testing.assert_allclose(
        low_pass(signals, 50, 18)[50:-50], signals[50:-50] * [1, 0], atol=0.01
    )
    assert low_pass(signals, 25, 18) is signals


def test_too_short_a_recording_is_refused():
    with pytest.raises(InputError, match=r"never runs for 2\.5 s"):
        cut(recording(np.arange(120) / 50))
