"""Forests of plain arrays against scikit-learn's, and cuts against what the swarm was told."""

import math
from datetime import UTC
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.metrics import f1_score

from homeadl.progress import silently
from homeadl.recognition import features
from homeadl.recognition.forest import WHOLE_VOTE
from homeadl.training.examples import gather
from homeadl.training.growth import Cut, Grown, Tree
from homeadl.training.pupil import Pupil
from homeadl.training.record import Record
from homeadl.training.school import grow
from homeadl.training.tuning import Setting, Trials
from tests.small_models import flat


@pytest.mark.parametrize("kind", [RandomForestClassifier, ExtraTreesClassifier])
def test_the_numpy_forest_equals_scikit_learns(kind):
    table, classes = make_classification(1500, n_informative=6, n_classes=5, random_state=0)
    table = table.astype(np.float32)
    theirs = kind(25, min_samples_leaf=3, random_state=0).fit(table[:1000], classes[:1000])
    for tree in theirs.estimators_:
        tree.classes_ = tree.classes_.astype(int)
    ours = Grown([Tree.of(tree, 5) for tree in theirs.estimators_]).cut(Cut(25, 100))
    expected = sum(np.rint(tree.predict_proba(table) * WHOLE_VOTE) for tree in theirs.estimators_)
    assert np.array_equal(ours.vote(table), expected)


@cache
def school():
    pupil = Pupil(gather([Record.of(flat(4), UTC)], np.random.default_rng(0)), hindsight=False)
    whole, *folds = grow(pupil, 0, math.inf, silently)
    return pupil, whole, Trials(pupil, folds, 0)


@settings(max_examples=12)
@given(st.lists(st.floats(0, 1), min_size=5, max_size=5))
def test_a_cut_forest_scores_what_the_swarm_said_it_would(point):
    pupil, _, trials = school()
    setting = Setting.at(np.array(point), pupil.largest, pupil.priors)
    rows, said, _ = trials.held_out(setting)
    truth = pupil.examples.label[rows]
    macro_f1 = f1_score(truth, said, labels=np.unique(truth), average="macro")
    assert trials.fitness(setting) == pytest.approx((2 * np.mean(truth == said) + macro_f1) / 3)


def test_the_saved_forest_votes_on_plain_features_as_the_grown_one_did_on_its_table():
    pupil, whole, _ = school()
    forest, sensors = whole.cut(pupil.largest), len(pupil.examples.sensors)
    plain = pupil.examples.table(
        lambda stream, rows: features.describe(stream, rows, sensors, False)
    )
    same = pupil.widened(forest).leaves(plain) == forest.leaves(pupil.table)
    assert same.mean() > 0.9999  # a threshold may round to the other side of a row
