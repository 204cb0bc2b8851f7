from datetime import UTC

from msgspec.structs import replace

from homeadl.events.times import DAY
from homeadl.recognition.ballot import Method
from homeadl.recognition.model import starter_model
from homeadl.training.promotion import challenge
from tests.small_models import flat, labelled_only, model_of


def test_a_better_model_takes_over_and_is_judged_on_labels_it_has_not_learnt():
    verdict = challenge(starter_model(), flat(), UTC)
    assert verdict.promoted
    assert verdict.scores["candidate"]["accuracy"] > verdict.scores["serving"]["accuracy"]
    learnt_until = verdict.model.lessons.spans[:, 1].max()
    later = [e for e in flat() if e.time > learnt_until and e.sensor.kind != "ambient"]
    assert len(later) == verdict.scores["events"]


def test_a_worse_model_is_turned_down():
    events = flat(8)
    spoilt_until = events[0].time + 6 * DAY
    spoilt = [replace(e, label="Read") if e.time < spoilt_until else e for e in events]
    verdict = challenge(model_of(Method.OWN), spoilt, UTC)
    assert not verdict.promoted
    assert "old one stays" in verdict.reason


def test_nothing_is_trained_without_news():
    for serving, events in (
        (model_of(Method.OWN), flat()),
        (starter_model(), labelled_only(flat())),
    ):
        assert challenge(serving, events, UTC)[:2] == (None, False)


def test_with_too_few_labels_to_judge_by_the_rule_is_stated():
    few = labelled_only(flat(2), "Eat_Dinner")
    verdict = challenge(starter_model(), few, UTC)
    assert verdict.promoted
    assert verdict.reason.startswith("Too few new labels to judge by")
    elsewhere = [replace(event, time=event.time + 100 * DAY) for event in few]
    verdict = challenge(model_of(Method.OWN), elsewhere, UTC)
    assert not verdict.promoted
    assert "not stored here" in verdict.reason


def test_undoing_every_answer_brings_the_starter_back_but_a_given_model_stays():
    unlabelled = labelled_only(flat())
    assert challenge(model_of(Method.ADAPTED), unlabelled, UTC)[:2] == (starter_model(), True)
    assert not challenge(model_of(Method.OWN), unlabelled, UTC).promoted
