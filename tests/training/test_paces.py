from homeadl.events.times import SECOND
from homeadl.training.paces import held
from tests.recognition.scenes import MIDNIGHT, label

EVENTS = [label(second, "", "Kitchen").event for second in (0, 40, 70, 300)]


def changes(events):
    return [((event.time - MIDNIGHT) // SECOND, event.value) for event in events]


def test_a_sensor_that_retriggers_stays_on_while_there_is_movement():
    assert changes(held(EVENTS, 60 * SECOND)) == [(0, "ON"), (130, "OFF"), (300, "ON")]


def test_a_blind_sensor_fires_again_after_its_hold():
    assert changes(held(EVENTS, 60 * SECOND, retrigger=False)) == [
        (0, "ON"),
        (60, "OFF"),
        (70, "ON"),
        (130, "OFF"),
        (300, "ON"),
    ]
