import json
import sys

import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid
from sklearn.utils.estimator_checks import check_estimator

from homeadl.errors import ModelError
from homeadl.wearable.method_a.genetic import GeneticSelector
from homeadl.wearable.method_a.mic import mic, mic_with_classes
from homeadl.wearable.method_a.mrmr import FusedMRMR, PlainMRMR, correlation_ratio
from homeadl.wearable.method_b.kohonen import KohonenMap
from homeadl.wearable.method_b.scaling import AdaptiveScaling, objective
from homeadl.wearable.method_b.stepwise import StepwiseSelector
from homeadl.wearable.method_b.variables import NOISE, Points, variable_names
from homeadl.wearable.windows import Windows
from tests.wearable.conftest import shared

CLASSES = np.arange(150) % 3
X = np.random.default_rng(0).normal(size=(150, 8))
X[:, 2] += 4 * (CLASSES == 0)
X[:, 5] += 4 * (CLASSES == 1)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "selector",
    [
        PlainMRMR(2),
        FusedMRMR(2, conditional=True, max_samples=30),
        GeneticSelector(NearestCentroid(), population=3, generations=1),
        StepwiseSelector(min_gain=0.5, max_samples=30),
        AdaptiveScaling(max_steps=2, max_samples=30),
    ],
    ids=lambda selector: type(selector).__name__,
)
def test_selectors_pass_scikit_learns_checks(selector):
    results = check_estimator(selector)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_mic_equals_minepy():
    for name, case in json.loads(shared("mic_reference.json").read_text()).items():
        found = mic(np.array(case["x"]), np.array(case["y"]))
        assert found == pytest.approx([case["mic"]], abs=1e-12), name


def test_mic_of_many_pairs_equals_each_alone_and_is_symmetric():
    rows = np.vstack([X.T, X.T.round(), np.ones(150)])
    np.testing.assert_allclose(mic(rows, X[:, 2]), [mic(X[:, 2], row)[0] for row in rows])


@pytest.mark.parametrize(
    "relevance", [lambda y: mic_with_classes(X.T, y), lambda y: correlation_ratio(X, y)]
)
def test_relevance_ignores_how_classes_are_numbered(relevance):
    np.testing.assert_allclose(relevance(CLASSES), relevance(np.array([1, 2, 0])[CLASSES]))
    assert set(np.argsort(relevance(CLASSES))[-2:]) == {2, 5}


@pytest.mark.parametrize("selector", [PlainMRMR(2), FusedMRMR(2)])
def test_mrmr_takes_no_feature_twice(selector):
    order = selector.fit(np.hstack([X, X[:, [2, 5]] ** 3]), CLASSES).order_
    assert {{8: 2, 9: 5}.get(column, column) for column in order} == {2, 5}


def test_the_genetic_algorithm_sheds_loud_noise_and_repeats_itself():
    loud = X * [9, 9, 1, 9, 9, 1, 9, 9]
    first, second = (
        GeneticSelector(NearestCentroid(), generations=25, mutation=0.05).fit(loud, CLASSES)
        for _ in range(2)
    )
    assert first.get_support()[[2, 5]].all()
    assert first.get_support().sum() <= 3
    assert np.diff(first.best_fitness_).min() >= 0
    assert first.best_fitness_[-1] > first.best_fitness_[0]
    np.testing.assert_array_equal(first.mean_fitness_, second.mean_fitness_)


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "minisom", None)
    with pytest.raises(ModelError, match=r"pip install 'homeadl\[wearable\]'"):
        KohonenMap.fit(X)


@pytest.mark.parametrize("classes", [CLASSES, CLASSES % 2])
def test_the_gradient_matches_finite_differences(classes):
    weights, step = np.linspace(0.05, 0.2, 8), 1e-3

    def value(weights):
        return objective(X, classes, weights, C=5, tolerance=1e-8)[0]

    differences = [(value(weights + d) - value(weights - d)) / (2 * step) for d in step * np.eye(8)]
    np.testing.assert_allclose(objective(X, classes, weights, 5, 1e-8)[1], differences, rtol=0.01)


@pytest.mark.parametrize("selector", [StepwiseSelector(), AdaptiveScaling()])
def test_method_b_drops_its_white_noise(people, selector):
    data = people.with_channels(["acc_x", "acc_z"])
    points = Points.of(Windows.cut(data))
    selector.fit(points.rows, points.classes, points.people)
    kept = selector.get_feature_names_out(variable_names(data.channels))
    assert len(kept)
    assert NOISE not in kept


def test_the_map_keeps_neighbours_together():
    square = np.random.default_rng(0).random((500, 2))
    kohonen = KohonenMap.fit(square)
    apart = np.linalg.norm(square[1:] - square[:-1], axis=1)
    for places in (kohonen.winner(square), kohonen.position(square)):
        assert np.corrcoef(apart, np.linalg.norm(places[1:] - places[:-1], axis=1))[0, 1] > 0.9
