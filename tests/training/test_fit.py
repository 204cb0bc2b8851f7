from datetime import UTC

import numpy as np
import pytest
from msgspec.structs import replace

from homeadl.errors import ModelError
from homeadl.events.activities import GROUPS, MEDICINE, group_of
from homeadl.recognition.ballot import Method
from homeadl.recognition.model import SIGHTS, starter_model
from homeadl.recognition.recogniser import label_log
from homeadl.training.fit import train
from homeadl.training.growth import Cut
from homeadl.training.measures import count_doses
from homeadl.training.pupil import Pupil
from homeadl.training.starter import build
from tests.small_models import flat, labelled_only, model_of

LATER = flat(3, seed=1)
TRUTH = np.array([event.label for event in LATER])


def said_by(model):
    return np.array([label.activity for label in label_log(model, UTC, LATER)[1]])


def groups(names):
    return np.array([group_of(name) for name in names])


def test_a_home_is_learnt_and_its_doses_are_found():
    model = model_of(Method.OWN)
    said = said_by(model)
    assert np.mean(said == TRUTH) > 0.8
    doses = count_doses(np.array([event.time for event in LATER]), TRUTH, said)
    assert doses.right >= 0.6 * max(doses.true, doses.said) > 0
    assert model.scores["doses_said"] >= model.scores["doses_right"] > 0
    for sight in SIGHTS:
        convergence = model.scores[sight]["convergence"]
        assert convergence == sorted(convergence)
        assert getattr(model, sight).forest.trees == model.scores[sight]["trees"]


def test_a_seed_reproduces_a_model():
    first = model_of(Method.OWN).settled.forest.threshold
    again, other = (train([(flat(), UTC)], seed=seed).settled.forest.threshold for seed in (0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_spent_budget_gives_fewer_trees_and_still_a_model(monkeypatch):
    monkeypatch.setattr(Pupil, "largest", Cut(200, 30))
    model = train([(flat(), UTC)], budget_s=0.001)
    assert model.live.forest.trees <= 20
    assert np.mean(said_by(model) == TRUTH) > 0.7


def test_a_home_without_medicine_labels_is_never_told_of_a_dose():
    events = [replace(e, label="Snack") if group_of(e.label) == MEDICINE else e for e in flat()]
    assert MEDICINE not in groups(said_by(train([(events, UTC)])))


def test_a_few_labels_teach_a_new_activity_and_leave_the_rest_to_the_starter():
    model = train([(labelled_only(flat(), "Watch_TV", rename="Piano"), UTC)])
    assert model.method is Method.ADAPTED
    said, before = said_by(model), said_by(starter_model())
    assert np.mean(said[TRUTH == "Watch_TV"] == "Piano") > 0.7
    elsewhere = np.isin(groups(TRUTH), ("Kitchen", "Bathroom"))
    assert np.mean(said[elsewhere] == before[elsewhere]) > 0.95


@pytest.mark.parametrize(
    ("label", "cause"), [(lambda _: None, "no event has a label"), (str, "last column")]
)
def test_labels_that_cannot_be_learnt_are_refused(label, cause):
    with pytest.raises(ModelError, match=cause):
        train([([replace(e, label=label(n)) for n, e in enumerate(flat(1))], UTC)])


def test_a_starter_is_built_from_several_homes_and_names_no_sensor():
    model = build([(flat(2, seed), UTC) for seed in (3, 4, 5)])
    assert (model.method, model.activities, model.sensors) == (Method.STARTER, GROUPS, ())
    assert np.mean(said_by(model) == groups(TRUTH)) > 0.7
    with pytest.raises(ModelError, match="3 homes"):
        build([(flat(2), UTC)])
