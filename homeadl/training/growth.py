"""Grow a forest once, in full, and cut every smaller forest out of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from homeadl.recognition.arrays import Bools, Ints
from homeadl.recognition.forest import LEAF, WHOLE_VOTE, Forest


class Cut(NamedTuple):
    """The first ``trees`` trees, to ``depth``, with no node of under ``split`` rows split.

    ``smoothing`` draws each leaf's votes towards its parent's, as if by that many more rows.
    """

    trees: int
    depth: int
    split: int = 2
    smoothing: int = 0


class Tree(NamedTuple):
    """A row for each node of a fitted tree, in a fifth of the memory that scikit-learn's takes."""

    children: NDArray[np.int32]
    feature: NDArray[np.int16]
    threshold: NDArray[np.float32]
    votes: NDArray[np.uint8]
    rows: NDArray[np.int32]

    @classmethod
    def of(cls, fitted: Any, classes: int) -> Self:
        """From a classifier of numbers below ``classes``, or a regressor of as many shares."""
        nodes = fitted.tree_
        votes = np.zeros((nodes.node_count, classes), dtype=np.uint8)
        shares = nodes.value.reshape(nodes.node_count, -1)
        votes[:, getattr(fitted, "classes_", ...)] = np.rint(shares * WHOLE_VOTE)
        # Rows are float32, so the nearest float32 at or below a threshold splits them alike.
        near = nodes.threshold.astype(np.float32)
        return cls(
            np.stack((nodes.children_left, nodes.children_right), axis=1, dtype=np.int32),
            nodes.feature.clip(LEAF).astype(np.int16),
            np.where(near > nodes.threshold, np.nextafter(near, -np.inf), near),
            votes,
            nodes.n_node_samples.astype(np.int32),
        )


class Grown:
    """Trees as one forest that has votes at every node, not only at leaves."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        nodes = Tree(*map(np.concatenate, zip(*trees, strict=True)))
        sizes = [len(tree.rows) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = nodes.children + roots.repeat(sizes)[:, None]
        levels = [roots]
        while len(splitting := levels[-1][nodes.feature[levels[-1]] != LEAF]):
            levels.append(children[splitting].ravel())
        order = np.concatenate(levels)

        self.forest = Forest(nodes.feature[order], nodes.threshold[order], nodes.votes[order])
        self._votes = {0: self.forest.votes}
        self._rows = nodes.rows[order]
        self._tree = np.arange(len(trees)).repeat(sizes)[order]
        self._edges = np.cumsum([len(level) for level in levels])
        self._depth = np.arange(len(levels)).repeat([len(level) for level in levels])
        self._parent = np.concatenate(
            (np.arange(len(trees)), (self.forest.feature != LEAF).nonzero()[0].repeat(2))
        )

    def votes(self, smoothing: int) -> NDArray[np.uint8]:
        """Every node's votes, smoothed."""
        if smoothing not in self._votes:
            pull = (256 * smoothing // (self._rows + smoothing)).astype(np.uint16)[:, None]
            own = self.forest.votes
            mixed = own * (256 - pull) + own.take(self._parent, axis=0) * pull + 128
            self._votes[smoothing] = (mixed >> 8).astype(np.uint8)
        return self._votes[smoothing]

    def stops(self, cut: Cut) -> Ints:
        """For each node, the node at which the cut forest stops a row that is bound for it."""
        reached = self._splits(cut)[self._parent]
        stops = np.arange(len(reached))
        for start, end in zip(self._edges, self._edges[1:], strict=False):
            np.copyto(stops[start:end], stops[self._parent[start:end]], where=~reached[start:end])
        return stops

    def cut(self, cut: Cut) -> Forest:
        """The smaller forest, by itself."""
        full, splits = self.forest, self._splits(cut)
        kept = (splits[self._parent] | (self._depth == 0)) & (self._tree < cut.trees)
        splits = splits[kept]
        return Forest(
            np.where(splits, full.feature[kept], np.int16(LEAF)),
            np.where(splits, full.threshold[kept], np.float32(0)),
            np.where(splits[:, None], np.uint8(0), self.votes(cut.smoothing)[kept]),
        )

    def _splits(self, cut: Cut) -> Bools:
        splits: Bools = (self._depth < cut.depth) & (self._rows >= cut.split)
        splits &= self.forest.feature != LEAF
        return splits
