"""The published protocol (Ni, Wang, Wang and Gao, 2023), with an honest figure beside it.

The paper refits a forest for each of 5,000 particle positions. Here one forest a fold is grown in
full, every smaller forest is scored by cutting it, and the swarm looks its fitness up.
"""

from collections.abc import Sequence
from datetime import tzinfo

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold

from homeadl.events import Event, SensorKind
from homeadl.progress import Report
from homeadl.recognition import features
from homeadl.recognition.arrays import Bools, Floats, Ints, Table
from homeadl.recognition.stream import Encoder
from homeadl.training.growth import Cut, Grown, Tree
from homeadl.training.results import Result, in_time_order, two_thirds
from homeadl.training.swarm import Swarm, search

MOST_TREES, MOST_DEPTH = 120, 30
MOST_EVENTS = 200_000
"""Full-grown forests are large, so of a longer log only this many labelled events are used."""

_SWARM = Swarm(particles=100, iterations=50, inertia=0.8, cognitive=2, social=2)
_FOLDS = 3
_CHUNK = 2048


class Windows:
    """The paper's features of the window that ends at each labelled event, and its two splits."""

    def __init__(self, events: Sequence[Event], zone: tzinfo, seed: int) -> None:
        events = [event for event in events if event.sensor.kind is not SensorKind.AMBIENT]
        rows = np.flatnonzero([event.label is not None for event in events])[-MOST_EVENTS:]
        self.events = [events[row] for row in rows]
        self.cut = two_thirds(self.events)
        sensors = sorted({event.sensor.name for event in events})
        stream, _ = Encoder(sensors, zone).encode(events)
        chunks = (rows[at : at + _CHUNK] for at in range(0, len(rows), _CHUNK))
        self.table = np.concatenate([features.standard(stream, at, len(sensors)) for at in chunks])
        labels = [event.label or "" for event in self.events]
        self.names, self.classes = np.unique(labels, return_inverse=True)
        self.folds = list(KFold(_FOLDS, shuffle=True, random_state=seed).split(rows))

    def shuffled_rows(self, said: Sequence[Ints]) -> pd.DataFrame:
        """A result's rows, from the classes given in each fold."""
        truth = self.classes[np.concatenate([scored for _, scored in self.folds])]
        return pd.DataFrame({"truth": self.names[truth], "said": self.names[np.concatenate(said)]})

    def later_rows(self, said: Ints) -> pd.DataFrame:
        """A result's rows, from the classes given to the last third."""
        return in_time_order(self.events[self.cut :], self.names[said])


def shuffled(windows: Windows, seed: int, report: Report) -> Result:
    """The paper's figure: the best accuracy that the swarm finds over three shuffled folds."""
    forests, hits = [], np.zeros((MOST_TREES, MOST_DEPTH), dtype=np.int64)
    for fold, (taught, scored) in enumerate(windows.folds):
        report(f"Fold {fold + 1} of {_FOLDS}", fold / (_FOLDS + 1))
        forests.append(grow(windows, taught, seed)[0])
        hits += hits_of_every_cut(forests[-1], windows.table[scored], windows.classes[scored])
    cut, convergence = _tune(hits / len(windows.events), seed)
    said = [
        forest.cut(cut).vote(windows.table[scored]).argmax(axis=1)
        for forest, (_, scored) in zip(forests, windows.folds, strict=True)
    ]
    method = (
        f"The paper's protocol: {len(windows.events):,} windows are shuffled into three folds, and "
        f"each is scored once. The swarm chose {cut.trees} trees of depth {cut.depth} on those "
        "same folds. Neighbouring windows share 29 of their 30 events, so the forest has all but "
        "seen what it is scored on: this is not the accuracy on new days."
    )
    tuned = {"trees": cut.trees, "depth": cut.depth}
    return Result(method, windows.shuffled_rows(said), tuned, convergence)


def chronological(windows: Windows, seed: int, report: Report) -> Result:
    """The same method on later days. It is tuned out of bag, so the last third stays unseen."""
    report("Later days", _FOLDS / (_FOLDS + 1))
    past = np.arange(windows.cut)
    forest, unseen = grow(windows, past, seed)
    hits = hits_of_every_cut(forest, windows.table[past], windows.classes[past], unseen)
    cut, convergence = _tune(hits / len(past), seed)
    rows = windows.later_rows(forest.cut(cut).vote(windows.table[windows.cut :]).argmax(axis=1))
    method = (
        f"The paper's features and swarm, trained and tuned on the first {len(past):,} windows "
        f"({cut.trees} trees of depth {cut.depth}), and scored on the last {len(rows):,}."
    )
    return Result(method, rows, {"trees": cut.trees, "depth": cut.depth}, convergence)


def hits_of_every_cut(grown: Grown, table: Table, truth: Ints, voting: Bools | None = None) -> Ints:
    """How many rows each cut of a forest gets right: trees x depth, each counted from 1.

    ``voting`` (trees x rows) says which trees may vote on which rows.
    """
    forest = grown.forest
    chunks = (table[at : at + _CHUNK] for at in range(0, len(table), _CHUNK))
    ends = np.concatenate([forest.leaves(chunk).astype(np.int32) for chunk in chunks], axis=1)

    def at_depth(depth: int) -> list[int]:
        stops = grown.stops(Cut(forest.trees, depth))
        total = np.zeros((len(table), forest.votes.shape[1]), dtype=np.uint16)
        hits = []
        for tree, nodes in enumerate(ends):
            votes = forest.votes.take(stops.take(nodes), axis=0)
            total += votes if voting is None else votes * voting[tree, :, None]
            hits.append(int((total.argmax(axis=1) == truth).sum()))
        return hits

    depths = (delayed(at_depth)(depth + 1) for depth in range(MOST_DEPTH))
    return np.transpose(Parallel(n_jobs=-1, require="sharedmem")(depths))


def grow(windows: Windows, rows: Ints, seed: int) -> tuple[Grown, Bools]:
    """The largest forest, and which of the rows each of its trees never drew."""
    forest = RandomForestClassifier(MOST_TREES, max_depth=MOST_DEPTH, n_jobs=-1, random_state=seed)
    forest.fit(windows.table[rows], windows.classes[rows])
    for tree in forest.estimators_:
        tree.classes_ = forest.classes_  # a fold may lack a rare class
    unseen = [np.bincount(drawn, minlength=len(rows)) == 0 for drawn in forest.estimators_samples_]
    trees = [Tree.of(tree, len(windows.names)) for tree in forest.estimators_]
    return Grown(trees), np.array(unseen)


def _tune(accuracy: Floats, seed: int) -> tuple[Cut, list[float]]:
    def cell(point: Floats) -> tuple[int, int]:
        return round(point[0] * (MOST_TREES - 1)), round(point[1] * (MOST_DEPTH - 1))

    found = search(lambda point: float(accuracy[cell(point)]), 2, _SWARM, seed=seed)
    trees, depth = cell(found.point)
    return Cut(trees + 1, depth + 1), found.history
