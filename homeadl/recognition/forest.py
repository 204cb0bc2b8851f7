"""A random forest as three plain arrays, with all its trees stepped together."""

import numpy as np
from numpy.typing import NDArray

from homeadl.recognition.arrays import Ints, Table

LEAF = -1
WHOLE_VOTE = 255
"""What one tree's votes add up to, but for rounding."""

_WALKS_AT_ONCE = 32_000  # few enough to stay in the processor's cache
_STEPS_BETWEEN_SWEEPS = 4


class Forest:
    """Nodes lie level by level: the roots, then each splitting node's two children in turn.

    A row goes to a node's second child if its ``feature`` is over the ``threshold``. Here one
    tree splits on feature 0, and another is a single leaf:

    >>> forest = Forest(
    ...     feature=np.array([0, LEAF, LEAF, LEAF], dtype=np.int16),
    ...     threshold=np.array([5, 0, 0, 0], dtype=np.float32),
    ...     votes=np.array([[0, 0], [55, 200], [255, 0], [0, 255]], dtype=np.uint8),
    ... )
    >>> forest.vote(np.array([[3], [8]], dtype=np.float32)).tolist()
    [[310, 200], [55, 455]]
    """

    def __init__(
        self, feature: NDArray[np.int16], threshold: NDArray[np.float32], votes: NDArray[np.uint8]
    ) -> None:
        self.feature, self.threshold, self.votes = feature, threshold, votes
        splits = feature != LEAF
        self.trees = len(feature) - 2 * int(splits.sum())
        # A leaf leads to itself, so that walks of any length can take their steps together.
        self.child: Ints = np.where(
            splits, self.trees + 2 * (splits.cumsum() - 1), np.arange(len(feature))
        )
        if len(votes) != len(threshold) or (self.child <= np.arange(len(votes)))[splits].any():
            raise ValueError("the arrays are no forest")
        self._splits = splits
        self._column = feature.clip(0).astype(np.int64)
        self._limit = np.where(splits, threshold, np.float32(np.inf))

    def leaves(self, table: Table) -> Ints:
        """The node at which each row ends in each tree: trees x rows."""
        rows, width = table.shape
        cells = table.ravel()
        ends = nodes = np.arange(self.trees).repeat(rows)
        walks = np.arange(len(nodes))
        offsets = walks % rows * width
        while len(nodes):
            for _ in range(_STEPS_BETWEEN_SWEEPS):
                values = cells.take(self._column.take(nodes) + offsets)
                nodes = self.child.take(nodes) + (values > self._limit.take(nodes))
            ends[walks] = nodes
            going = self._splits.take(nodes).nonzero()[0]
            nodes, walks, offsets = nodes.take(going), walks.take(going), offsets.take(going)
        return ends.reshape(self.trees, rows)

    def vote(self, table: Table) -> Ints:
        """All the trees' votes for each row: rows x classes."""
        step = _WALKS_AT_ONCE // self.trees + 1
        parts = (self.leaves(table[at : at + step]) for at in range(0, len(table), step))
        votes = [self.votes.take(ends, axis=0).sum(axis=0, dtype=np.uint32) for ends in parts]
        return np.concatenate(votes, dtype=np.int64)
