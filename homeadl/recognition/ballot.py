"""From a forest's votes, and the starter model's advice, to one activity for each row.

Shares are whole numbers, so that a row's result does not depend on the rows beside it.
"""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from homeadl.events.activities import GROUPS, head_of
from homeadl.recognition.arrays import Floats, Ints

WHOLE = 100_000
"""What the shares of one row add up to, but for rounding."""
NO_CHANGE = 127
"""An adapted model's vote to leave the starter's share as it is; 0 and 254 are the extremes."""


class Method(StrEnum):
    """What a model's forests vote on."""

    STARTER = "starter"
    """The groups of activities, in any home."""
    ADAPTED = "adapted"
    """How the starter's shares should change in this home, as learnt from a few labels."""
    OWN = "own"
    """The home's own activities and, in a last column, leaving the matter to the starter."""


class Ballot:
    """Counts votes for ``activities``, which must include every group."""

    def __init__(self, method: Method, activities: Sequence[str]) -> None:
        self._method = method
        self._size = len(activities)
        self._groups = [activities.index(group) for group in GROUPS]
        heads = [head_of(name) for name in activities]
        self._kin: Ints = np.equal.outer(heads, heads).astype(np.int64)

    def shares(self, votes: Ints, trees: int, weights: Floats, advice: Ints | None = None) -> Ints:
        """Each activity's share of each row. ``advice`` is the starter's, if it was asked."""
        if self._method is Method.ADAPTED:
            shares = (votes - NO_CHANGE * trees) * WHOLE // (NO_CHANGE * trees)
            shares[:, self._groups] += 0 if advice is None else advice
            return shares.clip(0)
        named = votes.shape[1] - (self._method is Method.OWN)
        shares = np.zeros((len(votes), self._size), dtype=np.int64)
        shares[:, :named] = votes[:, :named] * (weights[:named] * WHOLE)
        if advice is not None:
            shares[:, self._groups] += votes[:, -1:] * advice
        total: Ints = shares.sum(axis=1, keepdims=True)
        return shares * WHOLE // (total + 1)

    def winners(self, shares: Ints, weights: Floats) -> tuple[Ints, Floats]:
        """The chosen activity of each row, and the part of the vote that it won.

        An adapted model first chooses a group, so that "Relax" and the home's own "Read" do not
        lose by splitting their votes, and then the name within it, by ``weights``.
        """
        if self._method is not Method.ADAPTED:
            return shares.argmax(axis=1), shares.max(axis=1) / WHOLE
        pooled = shares @ self._kin
        within = (shares * self._kin[pooled.argmax(axis=1)] * weights).astype(np.int64)
        won = pooled.max(axis=1) / (shares.sum(axis=1) + 1)
        return within.argmax(axis=1), won * within.max(axis=1) / (within.sum(axis=1) + 1)
