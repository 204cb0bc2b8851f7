from homeadl.home.models import SERVING, model_file, serve
from homeadl.recognition.model import starter_model
from homeadl.store.runs import RunStatus, add_run, read_runs
from homeadl.web.confusion import MixUp, confusion_of
from tests.web.visitor import NOW

SCORES = {
    "candidate": {"accuracy": 0.8, "macro_f1": 0.7},
    "serving": {"accuracy": 0.675, "macro_f1": 0.5},
    "events": 100,
    "activities": ["Eat", "Nap", "Read", "Watch_TV"],
    "confusion": [[60, 0, 0, 0], [0, 0, 0, 0], [10, 0, 20, 10], [0, 0, 0, 0]],
}


def promote(visitor):
    run = visitor.write(lambda db: add_run(db, RunStatus.PROMOTED, NOW, scores=SCORES))
    starter_model().save(model_file(visitor.store.folder, run))
    visitor.write(serve, run)
    return run


def test_the_matrix_keeps_what_happened_or_was_guessed():
    confusion = confusion_of(SCORES)
    assert confusion.guesses == ["Eat", "Read", "Watch_TV"]
    assert confusion.rows == {"Eat": [1, 0, 0], "Read": [0.25, 0.5, 0.25]}
    assert confusion.mix_ups[0] == MixUp(0.25, 10, "Read", "Watch_TV")
    assert confusion_of({}) is None


def test_a_run_shows_what_it_gained_and_mixed_up(visitor):
    run = promote(visitor)
    text = visitor.open("/model").text
    assert "+12.5 points" in text
    assert "New 80.0% Before 67.5%" in text
    for address in ("/model", f"/model/run?run={run}"):
        assert "Read was mistaken for Eat in 25% of its events." in visitor.open(address).text


def test_retraining_is_asked_for_once(visitor):
    page = visitor.open("/model")
    for _ in range(2):
        assert "Waiting to start" in visitor.press(page, "Retrain now").text
    assert [run.status for run in visitor.read(read_runs)] == [RunStatus.REQUESTED]


def test_rolling_back_and_undoing(visitor):
    run = promote(visitor)
    page = visitor.press("/model", "Roll back")
    assert visitor.read(SERVING.get) == 0
    visitor.press(page, "Undo")
    assert visitor.read(SERVING.get) == run


def test_the_serving_run_stays_listed_after_many_quiet_nights(visitor):
    promote(visitor)
    for _ in range(30):
        visitor.write(add_run, RunStatus.KEPT, NOW)
    assert "+12.5 points" in visitor.open("/model").text


def test_a_damaged_model_is_refused_and_does_not_stop_corrections(visitor):
    run = promote(visitor)
    model_file(visitor.store.folder, run).write_bytes(b"cut short")
    assert "Sleep" in visitor.open(f"/correct?start={NOW - 1}").text
    page = visitor.press("/model", "Roll back")
    assert "is damaged" in visitor.press(page, "Undo").text
    assert visitor.read(SERVING.get) == 0
