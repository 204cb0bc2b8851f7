"""Grow a forest once, in full, and cut every smaller forest out of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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


class Grown:
    """scikit-learn's fitted trees as one forest that has votes at every node, not only at leaves.

    A classifier's classes must be numbers below ``classes``; a regressor must have that many
    outputs, each from 0 to 1.
    """

    def __init__(self, trees: Sequence[Any], classes: int) -> None:
        parts = [tree.tree_ for tree in trees]
        sizes = [part.node_count for part in parts]
        roots = np.cumsum([0, *sizes[:-1]])
        left = np.concatenate([part.children_left for part in parts])
        right = np.concatenate([part.children_right for part in parts])
        children = np.stack((left, right), axis=1) + roots.repeat(sizes)[:, None]
        levels = [roots]
        while len(splitting := levels[-1][left[levels[-1]] >= 0]):
            levels.append(children[splitting].ravel())
        order = np.concatenate(levels)

        votes = np.zeros((len(order), classes), dtype=np.uint8)
        for tree, part, root in zip(trees, parts, roots, strict=True):
            shares = np.rint(part.value.reshape(part.node_count, -1) * WHOLE_VOTE)
            votes[root : root + part.node_count, getattr(tree, "classes_", ...)] = shares
        feature = np.concatenate([part.feature for part in parts]).clip(LEAF)
        exact = np.concatenate([part.threshold for part in parts])
        # Rows are float32, so the nearest float32 at or below a threshold splits them alike.
        threshold = exact.astype(np.float32)
        threshold = np.where(threshold > exact, np.nextafter(threshold, -np.inf), threshold)

        self.forest = Forest(feature[order].astype(np.int16), threshold[order], votes[order])
        self._votes = {0: self.forest.votes}
        self._rows = np.concatenate([part.n_node_samples for part in parts])[order]
        self._tree = np.arange(len(parts)).repeat(sizes)[order]
        self._edges = np.cumsum([len(level) for level in levels])
        self._depth = np.arange(len(levels)).repeat([len(level) for level in levels])
        self._parent = np.concatenate(
            (np.arange(len(parts)), (self.forest.feature != LEAF).nonzero()[0].repeat(2))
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
