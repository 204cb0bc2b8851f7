from datetime import UTC

import numpy as np
import pytest
from msgspec.structs import replace

from homeadl.progress import silently
from homeadl.simulator import simulate
from homeadl.training import paper
from homeadl.training.growth import Cut

EVENTS = simulate(2, pace=0.1)


@pytest.fixture(autouse=True)
def small_forests(monkeypatch):
    monkeypatch.setattr(paper, "MOST_TREES", 8)


def test_the_table_of_hits_is_what_each_cut_forest_scores():
    windows = paper.Windows(EVENTS, UTC, seed=0)
    table, classes = windows.table, windows.classes
    grown, _ = paper.grow(windows, np.arange(windows.cut), seed=0)
    hits = paper.hits_of_every_cut(grown, table, classes)
    for trees, depth in [(1, 1), (3, 4), (6, 2), (6, 30)]:
        said = grown.cut(Cut(trees, depth)).vote(table).argmax(axis=1)
        assert hits[trees - 1, depth - 1] == np.sum(said == classes)


def test_the_shuffled_figure_is_the_swarms_best_even_with_a_class_of_one():
    events = [replace(EVENTS[0], label="Aaa"), *EVENTS[1:]]
    windows = paper.Windows(events, UTC, seed=0)
    result = paper.shuffled(windows, 0, silently)
    assert result.scores.rows == len(windows.events)
    assert len(result.convergence) == 50
    assert result.scores.accuracy == pytest.approx(result.convergence[-1])
    assert result.scores.accuracy > 0.7


def test_the_chronological_figure_learns_nothing_from_the_labels_that_it_scores():
    honest = paper.Windows(EVENTS, UTC, seed=0)
    cut = honest.events[honest.cut].time
    events = [replace(event, label="Sleep") if event.time >= cut else event for event in EVENTS]
    results = [paper.chronological(w, 0, silently) for w in (honest, paper.Windows(events, UTC, 0))]
    assert results[0].rows["said"].equals(results[1].rows["said"])
    assert results[0].scores.accuracy != results[1].scores.accuracy
