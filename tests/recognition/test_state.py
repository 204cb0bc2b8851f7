from datetime import UTC

import pytest

from homeadl.recognition.state import State, Steadier
from tests.recognition.scenes import at, doing, door, label

HOUR = 3600


@pytest.fixture
def steadier():
    return Steadier(UTC)


def after(steadier, seconds, heard=True):
    steadier.tick(at(seconds), heard)
    return steadier.state


def test_the_first_label_is_believed_at_once(steadier):
    assert after(steadier, 0) == State()
    steadier.feed([label(1, "Cook", "Kitchen")])
    assert steadier.state == State("Cook", at(1), "Kitchen", 0.8)


def test_nobody_falls_asleep_in_the_kitchen(steadier):
    steadier.feed([*doing("Read", "Lounge", 0, 100), label(100, "Sleep", "Kitchen")])
    assert after(steadier, HOUR).activity == "Other_Activity"


def test_flickers_change_nothing(steadier):
    for seconds in range(0, 1800, 5):
        steadier.feed([label(seconds, "Read" if seconds % 20 == 15 else "Eat", "Dining")])
    assert (steadier.state.activity, steadier.state.since) == ("Eat", at(0))


def test_another_room_takes_over_within_half_a_minute(steadier):
    steadier.feed([*doing("Read", "Lounge", 0, 100), label(100, "Toilet", "Bathroom")])
    assert (steadier.state.activity, steadier.state.room) == ("Read", "Bathroom")
    assert after(steadier, 130).activity == "Toilet"


@pytest.mark.parametrize(("hour", "minutes"), [(2, 5), (14, 15)])
def test_stillness_in_the_bedroom_becomes_sleep_sooner_at_night(steadier, hour, minutes):
    steadier.feed([label(hour * HOUR, "Dress", "Bedroom")])
    asleep = hour * HOUR + minutes * 60
    assert after(steadier, asleep - 1).activity == "Dress"
    assert (after(steadier, asleep).activity, steadier.state.asleep) == ("Sleep", False)
    assert after(steadier, asleep + 300).asleep


def test_away_after_the_door_and_silence_until_the_door_opens(steadier):
    steadier.feed([*doing("Read", "Lounge", 0, 100), *door(100)])
    steadier.feed([label(190, "Read", "Lounge", value="OFF")])
    assert not after(steadier, 400).away
    assert (after(steadier, 405).activity, steadier.state.room) == ("Away", "")
    steadier.feed([label(HOUR, "Cook", "Kitchen", "FridgePlug"), label(2 * HOUR, "Read", "Lounge")])
    assert after(steadier, 50 * HOUR).away
    steadier.feed(door(50 * HOUR, "Enter_Home")[:1])
    assert (steadier.state.activity, steadier.state.away) == ("Enter_Home", False)


def test_someone_still_indoors_is_not_away(steadier):
    steadier.feed([*door(0), label(30, "Read", "Lounge")])
    assert after(steadier, HOUR).activity == "Read"


@pytest.mark.parametrize(("deaf", "then"), [(60, "Read"), (HOUR, "unknown")])
def test_unknown_while_unheard_and_after_a_long_gap(steadier, deaf, then):
    steadier.feed([label(0, "Read", "Lounge")])
    assert after(steadier, 10, heard=False) == State(since=at(10))
    after(steadier, 10 + deaf, heard=False)
    assert after(steadier, 11 + deaf).activity == then


def test_an_endless_silence_is_unknown(steadier):
    steadier.feed([label(0, "Read", "Lounge")])
    assert after(steadier, 4 * HOUR).activity == "Read"
    assert after(steadier, 6 * HOUR).activity == "unknown"


def test_a_correction_stands_until_something_new_happens(steadier):
    steadier.feed(doing("Read", "Lounge", 0, 100))
    steadier.correct("Knitting", at(100))
    steadier.feed(doing("Read", "Lounge", 100, HOUR))
    assert (steadier.state.activity, steadier.state.confidence) == ("Knitting", 1)
    steadier.feed(doing("Cook", "Kitchen", HOUR, HOUR + 60))
    assert steadier.state.activity == "Cook"


def test_a_label_from_next_year_freezes_nothing(steadier):
    steadier.feed([label(9000 * HOUR, "Read", "Lounge"), *doing("Cook", "Kitchen", 0, 60)])
    assert steadier.state.activity == "Cook"
