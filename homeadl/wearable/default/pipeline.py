"""The default pipeline, put together."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from homeadl.wearable.arrays import Floats, Ints, Mask, even_sample
from homeadl.wearable.bank import feature_bank
from homeadl.wearable.classifiers import Ridge, softmax
from homeadl.wearable.default import posture
from homeadl.wearable.default.body import Body
from homeadl.wearable.default.convolutions import Convolutions
from homeadl.wearable.default.smoothing import chance_of_change, smooth
from homeadl.wearable.pipelines import Chances, Report
from homeadl.wearable.windows import Windows

_MOST_WINDOWS = 12_000  # bounds the time and memory of training
_BATCH = 2048
_BANK_EMPHASIS, _LEANING_EMPHASIS = 2, 3
_PENALTY = 1.0  # for each feature
_SHARPNESS = 4.0  # makes the chances about as often right as they claim
_OVERLAP = 2  # neighbours share half their samples, so each is half a piece of evidence


@dataclass(frozen=True)
class Features:
    """The bank and the convolutions, of the channels as they are and as gravity levels them."""

    body: Body
    raw: Convolutions
    levelled: Convolutions | None

    @classmethod
    def fit(cls, windows: Windows, random: np.random.Generator) -> Self:
        """Find the accelerometers, and draw the convolutions."""
        body = Body.find(windows.channels, windows.samples)
        levelled = body.levelled(windows.samples)
        return cls(
            body,
            Convolutions.fit(windows.samples, random),
            Convolutions.fit(levelled, random) if levelled.size else None,
        )

    def __call__(self, samples: Floats, like: Windows) -> Floats:
        convolved, bank = [self.raw(samples)], [feature_bank(samples, like.channels, like.rate)]
        if self.levelled:
            levelled = self.body.levelled(samples)
            convolved.append(self.levelled(levelled))
            bank.append(feature_bank(levelled, [""] * levelled.shape[1], like.rate))
        return np.hstack(convolved + bank)

    def emphasis(self, count: int) -> Floats:
        """A bank's feature says more than a random one."""
        convolved = self.raw.thresholds.size * (2 if self.levelled else 1)
        return np.where(np.arange(count) < convolved, 1, _BANK_EMPHASIS).astype(np.float32)


@dataclass(frozen=True)
class DefaultPipeline:
    """One classifier for any window, and one for rest where there is walking to compare it with."""

    CUT_OFF_HZ: ClassVar[float | None] = None

    features: Features
    anywhere: Ridge
    near_walking: Ridge | None
    walking: Ints

    @classmethod
    def fit(cls, windows: Windows, report: Report) -> Self:
        """Learn from the windows as they were worn, and again worn askew."""
        random = np.random.default_rng(0)
        most = _MOST_WINDOWS // (windows.activity.max() + 1)
        worn, askew = (even_sample(windows.activity, most, random) for _ in range(2))
        features = Features.fit(windows[worn], random)
        body, picked = features.body, np.r_[worn, askew]
        samples = np.vstack([windows.samples[worn], body.tilted(windows.samples[askew], random)])
        parts = []
        for first in range(0, len(samples), _BATCH):
            report("Features", 0.7 * first / len(samples))
            parts.append(features(samples[first : first + _BATCH], windows))
        rows, classes = np.vstack(parts), windows.activity[picked]
        del parts, samples

        report("Fitting", 0.7)
        emphasis, penalty = features.emphasis(rows.shape[1]), _PENALTY * rows.shape[1]
        anywhere = Ridge.fit(rows, classes, emphasis, penalty)
        walking, leaning = _leaning_in_training(body, windows)
        known = np.isfinite(leaning[picked]).all(axis=1)
        if not leaning.size or np.any(np.bincount(classes, known) < np.bincount(classes) / 2):
            return cls(features, anywhere, None, walking)

        report("Fitting postures", 0.85)
        rows = np.hstack([rows[known], leaning[picked[known]]])
        emphasis = np.pad(emphasis, (0, leaning.shape[1]), constant_values=_LEANING_EMPHASIS)
        return cls(features, anywhere, Ridge.fit(rows, classes[known], emphasis, penalty), walking)

    def chances(self, windows: Windows) -> Chances:
        """Judge each window, then those at rest again against the walking found; then smooth."""
        body = self.features.body
        verticals, (resting, stepping) = (
            body.verticals(windows.samples),
            posture.movement(body, windows),
        )
        scores = np.empty((len(windows), len(self.anywhere.bias)))
        for rows in _batches(~resting):
            scores[rows] = self.anywhere.scores(self.features(windows.samples[rows], windows))
        stepping[stepping] = np.isin(scores[stepping].argmax(axis=1), self.walking)
        leaning = posture.leaning(verticals, posture.uprights(windows, verticals, stepping))
        for rows in _batches(resting):
            features = self.features(windows.samples[rows], windows)
            scores[rows] = self.anywhere.scores(features)
            if self.near_walking:
                known = np.isfinite(leaning[rows]).all(axis=1)
                with_leaning = np.hstack([features[known], leaning[rows[known]]])
                scores[rows[known]] = self.near_walking.scores(with_leaning)
        evidence = softmax(scores * _SHARPNESS / _OVERLAP)
        change = chance_of_change(verticals, windows.stretch, resting)
        return Chances(softmax(scores * _SHARPNESS), smooth(evidence, change))


def _leaning_in_training(body: Body, windows: Windows) -> tuple[Ints, Floats]:
    """Where a recording holds no walking, the person's other recordings stand in for it."""
    verticals = body.verticals(windows.samples)
    _, stepping = posture.movement(body, windows)
    activities = posture.walking_activities(windows, verticals, stepping)
    walking = stepping & np.isin(windows.activity, activities)
    upright = posture.uprights(windows, verticals, walking)
    for subject in np.unique(windows.subject):
        own = windows.subject == subject
        upright[own & np.isnan(upright).any(axis=(1, 2))] = posture.agreed(verticals[own & walking])
    return activities, posture.leaning(verticals, upright)


def _batches(chosen: Mask) -> list[Ints]:
    rows = np.flatnonzero(chosen)
    return [rows[first : first + _BATCH] for first in range(0, len(rows), _BATCH)]
