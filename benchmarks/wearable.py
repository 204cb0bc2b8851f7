"""Accuracy of a wearable pipeline on HAPT's official test people, on the peers' very windows.

    python benchmarks/wearable.py HAPT [PIPELINE]

Recordings are labelled whole and blind, as ``homeadl wearable label`` does. The peers cut their
3,100 windows from the start of each labelled segment; each takes the label of our nearest window.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from time import process_time

import numpy as np

from homeadl.training.scores import Scores
from homeadl.wearable.evaluation import hold_out
from homeadl.wearable.model import Model
from homeadl.wearable.pipelines import pipeline_named
from homeadl.wearable.readers import read_dataset
from homeadl.wearable.recordings import UNLABELLED, Dataset
from homeadl.wearable.sampling import stretches
from homeadl.wearable.windows import Windows, runs


def peer_windows(data: Dataset, ours: Windows) -> Iterator[tuple[int, str]]:
    """For each of the peers' windows, the nearest of ours and the true activity."""
    for own in runs(ours.recording):
        recording = data.recordings[ours.recording[own.start]]
        for segment in runs(recording.activity):
            if (activity := recording.activity[segment.start]) != UNLABELLED:
                for first in range(segment.start, segment.stop - 124, 62):
                    nearest = np.abs(ours.start[own] - recording.time[first]).argmin()
                    yield own.start + nearest, data.activities[activity]


def score(title: str, model: Model, data: Dataset, test: Windows) -> None:
    """Print accuracy on our windows and on the peers'."""
    labels = model.label(test)
    nearest, truth = map(list, zip(*peer_windows(data, test), strict=True))
    for name, said in (("", labels.activity), (", unsmoothed", labels.unsmoothed)):
        if said is not None:
            ours = Scores.of(
                np.array(data.activities)[test.activity[test.labelled]], said[test.labelled]
            )
            peers = Scores.of(truth, said[nearest])
            print(
                f"{title + name:48}{ours.accuracy:8.2%} of our {ours.rows:,} windows"
                f"{peers.accuracy:9.2%} of the peers' {peers.rows:,}"
            )


def main(path: str, pipeline: str = "default") -> None:
    """Train on the 21 training people, and score the nine others."""
    data = read_dataset(Path(path))
    windows = Windows.cut(data, cut_off_hz=pipeline_named(pipeline).CUT_OFF_HZ)
    train, test = hold_out(windows, data.test_subjects)
    began = process_time()
    model = Model.fit(pipeline, train, data.activities)
    print(f"Training took {process_time() - began:.0f} s of CPU")
    if hasattr(model.pipeline, "columns"):
        print(f"{len(model.pipeline.columns)} features were selected")
    score(pipeline, model, data, test)
    if pipeline == "default":
        unaided = replace(model, pipeline=replace(model.pipeline, near_walking=None))
        score("with no walking to compare", unaided, data, test)
        slower = replace(data, recordings=[s for r in data.recordings for s in stretches(r, 20, 1)])
        score("recorded at 20 Hz", model, data, hold_out(model.cut(slower), data.test_subjects)[1])


if __name__ == "__main__":
    main(*sys.argv[1:])
