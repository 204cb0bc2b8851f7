"""The feature bank: named time and frequency features, for all windows at once.

Every channel, and the magnitude of every three-axis sensor, gives 40 features, and every sensor 15
more about its axes together: 350 for an accelerometer with a gyroscope. Sizes are logarithms,
which keep the sway of a person at rest apart from stillness on a scale that also holds running.
Quantiles and bands are relative to the signal's mean and size: otherwise half the bank says
"moving", and a selector picks that over and over.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from homeadl.wearable.arrays import Floats
from homeadl.wearable.channels import AXES, triads

_BAND_EDGES_HZ = (0.2, 0.7, 1.4, 2.2, 3.4, 5.0, 8.0, 12.0, 25.1)
_LAGS_S = (0.1, 0.25, 0.5)
_SHORTEST_STEP_S = 0.3
_FLOOR = 1e-4  # below the noise of any sensor, in g or in radians a second
_BATCH = 256  # windows whose intermediate arrays stay in the processor's cache

_Features = Iterator[tuple[str, Floats]]


def feature_bank(windows: Floats, channels: Sequence[str], rate: float) -> Floats:
    """Turn (windows, channels, samples) into (windows, features)."""
    return np.concatenate(
        [
            np.stack([row for _, row in _features(windows[i : i + _BATCH], channels, rate)], axis=1)
            for i in range(0, len(windows), _BATCH)
        ],
        dtype=np.float32,
    )


def feature_names(channels: Sequence[str]) -> list[str]:
    """The names of the bank's columns.

    >>> names = feature_names(["acc_x", "acc_y", "acc_z", "gyro_x", "gyro_y", "gyro_z"])
    >>> len(names), names[0], names[-1]
    (350, 'acc_x.mean', 'gyro.thickness')
    """
    return [name for name, _ in _features(np.zeros((1, len(channels), 125)), channels, 50)]


def lagged_products(signals: Floats) -> Floats:
    """The sum of each signal times itself, at lags up to two thirds of its length."""
    samples = signals.shape[-1]
    padded = 2 ** (2 * samples - 1).bit_length()
    return np.fft.irfft(_power(signals, padded), padded)[..., : samples * 2 // 3]


def _features(windows: Floats, channels: Sequence[str], rate: float) -> _Features:
    sensors = triads(channels)
    windows = windows.astype(np.float64)
    magnitudes = [np.linalg.norm(windows[:, s.columns], axis=1, keepdims=True) for s in sensors]
    signals = np.concatenate([windows, *magnitudes], axis=1)
    names = [*channels, *(f"{sensor.name}_magnitude" for sensor in sensors)]
    centred = signals - signals.mean(axis=-1, keepdims=True)
    for feature, values in (
        *_levels(signals, centred),
        *_changes(centred, rate),
        *_repetition(centred, rate),
        *_spectrum(centred, rate),
    ):
        for index, signal in enumerate(names):
            yield f"{signal}.{feature}", values[:, index]
    for sensor in sensors:
        for feature, values in _geometry(windows[:, sensor.columns]):
            yield f"{sensor.name}.{feature}", values


def _levels(signals: Floats, centred: Floats) -> _Features:
    deviation, skewness, kurtosis = _moments(centred)
    samples = signals.shape[-1]
    places = np.rint(np.array([0, 0.1, 0.25, 0.5, 0.75, 0.9, 1]) * (samples - 1)).astype(int)
    quantiles = np.moveaxis(np.sort(centred, axis=-1)[..., places], -1, 0)
    least, low, lower, median, upper, high, most = quantiles / (deviation + _FLOOR)
    yield "mean", signals.mean(axis=-1)
    yield "deviation", _log(deviation)
    yield "relative_median", median
    yield "relative_minimum", least
    yield "relative_maximum", most
    yield "relative_percentile_10", low
    yield "relative_percentile_90", high
    yield "relative_range", np.log1p(most - least)
    yield "relative_quartile_range", upper - lower
    yield "relative_drift", centred @ np.linspace(-1, 1, samples) / samples / (deviation + _FLOOR)
    yield "skewness", skewness
    yield "kurtosis", kurtosis


def _changes(centred: Floats, rate: float) -> _Features:
    slope = np.diff(centred, axis=-1)
    size, skewness, kurtosis = _moments(slope)
    mobility = size / (_rms(centred) + _FLOOR)
    yield "slope_size", _log(size) + np.log(rate)
    yield "slope_skewness", skewness
    yield "slope_kurtosis", kurtosis
    yield "mobility", mobility
    yield "complexity", _rms(np.diff(slope, axis=-1)) / (size + _FLOOR) / (mobility + _FLOOR)
    yield "mean_crossings", _sign_changes(centred) * rate
    yield "turns", _sign_changes(slope) * rate


def _repetition(centred: Floats, rate: float) -> _Features:
    products = lagged_products(centred)
    correlation = products / (products[..., :1] + _FLOOR**2)
    for lag in _LAGS_S:
        yield f"autocorrelation_{lag}s", correlation[..., round(lag * rate)]
    shortest = round(_SHORTEST_STEP_S * rate)
    yield "regularity", correlation[..., shortest:].max(axis=-1)
    yield "period", (correlation[..., shortest:].argmax(axis=-1) + shortest) / rate


def _spectrum(centred: Floats, rate: float) -> _Features:
    samples = centred.shape[-1]
    power = _power(centred * (np.hamming(samples) / samples), samples)[..., 1:] + _FLOOR**4
    hertz = np.fft.rfftfreq(samples, 1 / rate)[1:]
    share = power / power.sum(axis=-1, keepdims=True)
    log_share, below = np.log(share), share.cumsum(axis=-1)
    centroid = share @ hertz
    yield "peak_frequency", hertz[share.argmax(axis=-1)]
    yield "peak_share", share.max(axis=-1)
    yield "centroid", centroid
    yield "bandwidth", np.sqrt(np.maximum(share @ hertz**2 - centroid**2, 0))
    yield "median_frequency", hertz[(below >= 0.5).argmax(axis=-1)]
    yield "roll_off", hertz[(below >= 0.9).argmax(axis=-1)]
    yield "spectral_entropy", -(share * log_share).sum(axis=-1)
    yield "flatness", log_share.mean(axis=-1)
    for low, high in pairwise(_BAND_EDGES_HZ):
        band = slice(*np.searchsorted(hertz, [low, high]))
        yield f"share_{low:g}_{high:g}Hz", _log(share[..., band].sum(axis=-1))


def _geometry(axes: Floats) -> _Features:
    mean = axes.mean(axis=-1)
    centred = axes - mean[..., None]
    slope = np.gradient(centred, axis=-1)
    covariance = centred @ centred.mT / axes.shape[-1]
    lead = centred @ slope.mT / axes.shape[-1]
    size, slope_size = _rms(centred) + _FLOOR, _rms(slope) + _FLOOR
    tilt = np.arccos(mean / (np.linalg.norm(mean, axis=1, keepdims=True) + _FLOOR))
    for a, b in ((0, 1), (1, 2), (2, 0)):
        pair = AXES[a] + AXES[b]
        yield f"correlation_{pair}", covariance[:, a, b] / (size[:, a] * size[:, b])
        yield f"lead_{pair}", lead[:, a, b] / (size[:, a] * slope_size[:, b])
        yield f"ratio_{pair}", np.log(size[:, a] / size[:, b])
        yield f"tilt_{AXES[a]}", tilt[:, a]
    least, middle, most = _log(np.sqrt(np.abs(np.linalg.eigvalsh(covariance).T)))
    yield "spread", most
    yield "width", middle - most
    yield "thickness", least - most


def _moments(centred: Floats) -> tuple[Floats, Floats, Floats]:
    size = _rms(centred)
    unit = centred / (size[..., None] + _FLOOR)
    square = unit * unit
    return size, np.vecdot(square, unit) / unit.shape[-1], np.log1p(_rms(square) ** 2)


def _power(signals: Floats, length: int) -> Floats:
    spectrum = np.fft.rfft(signals, length)
    return np.asarray(spectrum.real**2 + spectrum.imag**2)


def _sign_changes(signals: Floats) -> Floats:
    return np.asarray(np.diff(signals > 0, axis=-1).mean(axis=-1))


def _rms(signals: Floats) -> Floats:
    return np.asarray(np.sqrt(np.vecdot(signals, signals) / signals.shape[-1]))


def _log(size: Floats) -> Floats:
    return np.asarray(np.log(size + _FLOOR))
