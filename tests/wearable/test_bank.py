import numpy as np
import pytest
from scipy import stats

from homeadl.wearable.bank import feature_bank, feature_names
from homeadl.wearable.channels import axes_of

CHANNELS = axes_of("acc", "gyro")


def test_features_mean_what_their_names_say():
    phase = 2 * np.pi * 2 * np.arange(125) / 50
    noise = np.random.default_rng(0).exponential(size=(3, 125))
    window = np.vstack([1 + np.sin(phase), -np.sin(phase), np.cos(phase), noise])
    found = dict(
        zip(feature_names(CHANNELS), feature_bank(window[None], CHANNELS, 50)[0], strict=True)
    )
    expected = {
        "acc_x.mean": 1,
        "acc_x.deviation": np.log(0.5**0.5),
        "acc_x.peak_frequency": 2,
        "acc_x.centroid": 2,
        "acc_x.period": 0.5,
        "acc_x.share_1.4_2.2Hz": -0.15,
        "acc.correlation_xy": -1,
        "acc.correlation_zx": 0,
        "acc.tilt_y": np.pi / 2,
        "gyro_y.relative_median": np.median(stats.zscore(noise[1])),
        "gyro_y.skewness": stats.skew(noise[1]),
        "gyro_magnitude.mean": np.linalg.norm(noise, axis=0).mean(),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=0.02)
    assert len(found) == 350


@pytest.mark.parametrize("rate", [8, 20, 50])
def test_dead_sensors_and_low_rates_give_finite_features(rate):
    windows = np.zeros((3, 6, round(2.5 * rate)))
    windows[1], windows[2, :, 3] = 1e6, 1
    assert np.isfinite(feature_bank(windows, CHANNELS, rate)).all()


def test_a_window_alone_equals_itself_in_a_batch():
    windows = np.random.default_rng(0).normal(size=(300, 6, 50))
    alone = feature_bank(windows[-1:], CHANNELS, 20)
    np.testing.assert_allclose(feature_bank(windows, CHANNELS, 20)[-1:], alone, atol=1e-6)
