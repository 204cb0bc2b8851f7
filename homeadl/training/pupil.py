"""One forest's task: its table of features, what to predict, and how its trees are grown."""

from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier, ExtraTreeRegressor

from homeadl.events.activities import GROUPS, MEDICINE, OTHER, group_of
from homeadl.recognition import features
from homeadl.recognition.arrays import Floats, Ints, Table
from homeadl.recognition.ballot import NO_CHANGE, WHOLE, Ballot, Method
from homeadl.recognition.forest import LEAF, WHOLE_VOTE, Forest
from homeadl.recognition.model import Model
from homeadl.training.examples import Examples
from homeadl.training.growth import Cut
from homeadl.training.record import UNLABELLED

_MEDICINE = 1.5  # a dose is a few events, and is found or lost by them


class Pupil:
    """A forest that learns a home's activities from all the features.

    Overlapping windows repeat each other, so many trees on small draws beat few on large ones.
    The table holds cube roots, so that a random threshold parts seconds as readily as hours.
    """

    largest = Cut(trees=200, depth=30)
    draws = 4000
    priors = (-0.2, 0.3)
    advice: Ints | None = None

    def __init__(self, examples: Examples, hindsight: bool) -> None:
        self.examples, self.hindsight = examples, hindsight
        self.ballot = Ballot(examples.method, examples.activities)
        self.classes = examples.named + (examples.method is Method.OWN)
        self._target: Ints | Floats = examples.label % (examples.named + 1)
        drawn = np.bincount(examples.label + 1, examples.weight, len(examples.activities) + 1)[1:]
        self._prior = np.where(drawn > 0, drawn / drawn.max(), 1)
        self._keep(examples.table(self._describe))

    def tree(self, rows: Ints, seed: tuple[int, ...]) -> Any:
        """A fitted scikit-learn tree, grown on a weighted draw from ``rows``."""
        rng = np.random.default_rng(seed)
        weight = self.examples.weight[rows]
        size = min(self.draws * len(rows) // len(self.table) + 1, 2 * len(rows))
        drawn, counts = np.unique(
            rng.choice(rows, size, p=weight / weight.sum()), return_counts=True
        )
        tree = self._sapling(int(rng.integers(2**31)))
        return tree.fit(np.asfortranarray(self.table[drawn]), self._target[drawn], counts, False)

    def weights(self, prior: float) -> Floats:
        """What each activity's votes are multiplied by, to undo ``prior`` of its commonness."""
        doses = [group_of(name) == MEDICINE for name in self.examples.activities]
        weights: Floats = self._prior**-prior * np.where(doses, _MEDICINE, 1)
        return weights

    def choose(self, votes: Ints, rows: Ints, trees: int, prior: float) -> tuple[Ints, Floats]:
        """The activity that each of ``rows`` gets from ``votes``, and its part of them."""
        weights = self.weights(prior)
        advice = None if self.advice is None else self.advice[rows]
        return self.ballot.winners(self.ballot.shares(votes, trees, weights, advice), weights)

    def widened(self, forest: Forest) -> Forest:
        """A forest grown on ``table``, made to read all the features as they are."""
        feature = np.where(forest.feature == LEAF, LEAF, self._columns[forest.feature])
        return Forest(feature.astype(np.int16), forest.threshold**3, forest.votes)

    def _describe(self, stream: Ints, rows: Ints) -> Table:
        return features.describe(stream, rows, len(self.examples.sensors), self.hindsight)

    def _keep(self, table: Table) -> None:
        varies = table.min(axis=0) < table.max(axis=0)
        varies[0] = True  # a table needs a column
        self._columns = np.flatnonzero(varies)
        self.table: Table = table.take(self._columns, axis=1)
        np.cbrt(self.table, out=self.table)

    def _sapling(self, seed: int) -> Any:
        """Trees with the best thresholds and trees with random ones err differently."""
        if seed % 3:
            return ExtraTreeClassifier(max_features=0.08, random_state=seed)
        return DecisionTreeClassifier(criterion="entropy", max_features=0.04, random_state=seed)


class Adapter(Pupil):
    """A forest that learns, from a few labels, where the starter errs in this home.

    Unlabelled events teach it to change nothing, so far from any label the starter is left alone.
    """

    largest = Cut(trees=100, depth=30)
    draws = 1500

    def __init__(self, examples: Examples, hindsight: bool, adviser: Model) -> None:
        self._adviser = adviser
        super().__init__(examples, hindsight)
        names = examples.activities
        self.classes = len(names)
        error = (examples.label[:, None] == np.arange(len(names))).astype(np.float64)
        error[:, [names.index(group) for group in GROUPS]] -= self._advised / WHOLE
        error[examples.label == UNLABELLED] = 0
        spans = np.count_nonzero(np.diff(examples.label[examples.label != UNLABELLED]))
        # A few answers are a biased sample, but of a home's own activity the starter knows nothing.
        own = np.array([group_of(name) == OTHER != name for name in names])[examples.label]
        trust = np.maximum(spans / (spans + 12), np.where(own, 0.8, 0.4))
        self._target = NO_CHANGE * (1 + trust[:, None] * error) / WHOLE_VOTE

    def weights(self, prior: float) -> Floats:
        """Within a group, the names that people gave come before the group's own."""
        given = np.arange(len(self.examples.activities)) < self.examples.named
        return np.where(given, self._prior**-prior, 0.2)

    def _describe(self, stream: Ints, rows: Ints) -> Table:
        advice = self._adviser.advise(stream, rows, self.hindsight)
        return features.nearby(stream, rows, len(self.examples.sensors), self.hindsight, advice)

    def _keep(self, table: Table) -> None:
        self.advice = self._advised = table[:, -len(GROUPS) :].astype(np.int64)
        super()._keep(table)

    def _sapling(self, seed: int) -> Any:
        return ExtraTreeRegressor(max_features=0.2, min_samples_leaf=5, random_state=seed)
