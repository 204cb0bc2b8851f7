"""The default pipeline, put together."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from homeadl.progress import Report
from homeadl.wearable.arrays import Floats, Ints, Mask, even_sample
from homeadl.wearable.classifiers import Ridge, softmax
from homeadl.wearable.default import posture
from homeadl.wearable.default.features import Features
from homeadl.wearable.default.smoothing import chance_of_change, smooth
from homeadl.wearable.pipelines import Chances
from homeadl.wearable.windows import Windows

_MOST_WINDOWS = 8000  # in each of three draws; bounds the time and memory of training
_BATCH = 2048
_LEANING_EMPHASIS = 10
_SHARPNESS = 4.0  # makes the chances about as often right as they claim
_OVERLAP = 2  # neighbours share half their samples, so each is half a piece of evidence


@dataclass(frozen=True)
class NearWalking:
    """A second opinion on rest, from what does not depend on how the sensors are worn."""

    columns: Ints
    ridge: Ridge

    @classmethod
    def fit(
        cls, rows: Floats, leaning: Floats, classes: Ints, emphasis: Floats, columns: Ints
    ) -> Self | None:
        """None unless there is walking to compare with for most of every activity."""
        known = np.isfinite(leaning).all(axis=1)
        if not leaning.size or np.any(np.bincount(classes, known) < np.bincount(classes) / 2):
            return None
        inputs = np.hstack([rows[np.ix_(known, columns)], leaning[known]])
        stress = np.pad(emphasis[columns], (0, leaning.shape[1]), constant_values=_LEANING_EMPHASIS)
        return cls(columns, Ridge.fit(inputs, classes[known], stress))

    def blend(self, scores: Floats, rows: Floats, leaning: Floats) -> Floats:
        """The mean of both opinions, where the leaning is known."""
        own = self.ridge.scores(np.hstack([rows[:, self.columns], leaning]))
        return np.where(np.isfinite(own), (scores + own) / 2, scores)


@dataclass(frozen=True)
class DefaultPipeline:
    """One classifier for any window, and one for rest where there is walking to compare it with."""

    CUT_OFF_HZ: ClassVar[float | None] = None

    features: Features
    anywhere: Ridge
    near_walking: NearWalking | None
    walking: Ints

    @classmethod
    def fit(cls, windows: Windows, report: Report) -> Self:
        """Learn from the windows as they were worn, again askew, and again turned round."""
        from homeadl.wearable.default.variety import askew, reworn

        random = np.random.default_rng(0)
        most = _MOST_WINDOWS // (windows.activity.max() + 1)
        draws = [even_sample(windows.activity, most, random) for _ in range(3)]
        features, picked = Features.fit(windows[draws[0]], random), np.concatenate(draws)
        body, varied = features.body, windows[picked]
        gait = posture.Gait.of(body, windows)
        _, second, third = np.split(varied.samples, 3)
        second[:] = askew(body, second, random)
        third[:] = reworn(body, third, gait.resting[draws[2]], random)

        emphasis, levelled = features.describe(windows)
        rows = np.empty((len(varied), len(emphasis)), dtype=np.float32)
        for batch in _batches(varied.labelled):
            report("Features", 0.7 * batch[0] / len(rows))
            rows[batch] = features(varied[batch])

        report("Fitting", 0.7)
        walking = posture.walking_activities(windows, gait)
        leaning = posture.leaning_in_training(windows, gait, walking)[picked]
        near_walking = NearWalking.fit(rows, leaning, varied.activity, emphasis, levelled)
        return cls(features, Ridge.fit(rows, varied.activity, emphasis), near_walking, walking)

    def chances(self, windows: Windows) -> Chances:
        """Judge the windows that move, then those at rest against the walking found; smooth."""
        gait = posture.Gait.of(self.features.body, windows)
        scores = np.zeros((len(windows), len(self.anywhere.bias)))
        for batch in _batches(~gait.resting):
            scores[batch] = self.anywhere.scores(self.features(windows[batch]))
        walking = gait.stepping & np.isin(scores.argmax(axis=1), self.walking)
        leaning = posture.leaning(gait.verticals, posture.uprights(windows, gait.frames, walking))
        for batch in _batches(gait.resting):
            rows = self.features(windows[batch])
            scores[batch] = self.anywhere.scores(rows)
            if self.near_walking:
                scores[batch] = self.near_walking.blend(scores[batch], rows, leaning[batch])
        evidence = softmax(scores * _SHARPNESS / _OVERLAP)
        change = chance_of_change(gait.verticals, windows.stretch, gait.resting)
        return Chances(softmax(scores * _SHARPNESS), smooth(evidence, change))


def _batches(chosen: Mask) -> list[Ints]:
    rows = np.flatnonzero(chosen)
    return [rows[first : first + _BATCH] for first in range(0, len(rows), _BATCH)]
