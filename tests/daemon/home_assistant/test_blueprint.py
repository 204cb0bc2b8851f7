import json

import pytest

from homeadl.events import RoomKind, SensorKind
from homeadl.home.sensors import edit_sensor, forget_sensor, ignore_sensor
from homeadl.store.facts import ZONE
from homeadl.store.sensors import MOST_SENSORS
from tests.daemon.home_assistant.scenes import (
    FORWARDED,
    STATUS,
    Home,
    change,
    snapshot,
    state,
    streamed,
)

PIR = "binary_sensor.pir_occupancy"


def test_only_a_change_is_an_event_and_only_once(home):
    home.at(0, snapshot(state(PIR, "off", -50)))
    home.at(10, snapshot(state(PIR, "on", 5)))
    home.at(20, change(PIR, "off", 20, "on"), retained=True)
    home.at(30, change(PIR, "on", 30, "off"))
    home.restart()
    home.at(40, change(PIR, "on", 30, "off"))
    assert home.events == [(30, "ON")]


def test_late_messages_bring_their_events_but_not_their_states(home):
    home.at(100, change(PIR, "off", 100, "unavailable"))
    home.at(101, change(PIR, "on", 40, "off"), change(PIR, "unavailable", 50, "on"))
    assert (home.events, home.gaps) == ([(40, "ON")], [])


@pytest.mark.parametrize("wrong", [-1.7e9, 3600, 4e7])
def test_one_wrongly_dated_reading_freezes_nothing(home, wrong):
    plug = "sensor.kettle_power"
    home.at(0, snapshot(state(plug, "0", wrong)))
    home.at(100, change(plug, "2000", 100, "0"))
    assert home.events == [(100, "ON")]


def test_an_area_follows_home_assistant_until_a_person_corrects_it(home):
    home.at(0, snapshot(state(PIR, "off", 0, area="Badkamer")))
    assert home.sensors[PIR].sensor.room_kind is RoomKind.BATHROOM
    home.at(1, snapshot(state(PIR, "off", 0, area="Cocina")))
    assert home.sensors[PIR].sensor.room_kind is RoomKind.KITCHEN
    edit_sensor(home.store, PIR, "Snug", RoomKind.LIVING, SensorKind.MOTION)
    home.at(2, snapshot(state(PIR, "off", 0, area="Cocina")))
    assert home.sensors[PIR].sensor.room == "Snug"


def test_home_assistant_going_away_is_a_gap_if_it_has_sensors(home):
    home.at(0, (STATUS, "offline"))
    home.at(10, snapshot(state(PIR, "off", 0)))
    home.at(20, (STATUS, "offline"))
    home.at(30, snapshot(state(PIR, "off", 0)))
    home.at(600)
    assert home.gaps == [("blueprint", 20, 30)]
    home.at(700)
    assert home.gaps[1:] == [("blueprint", 30, None)]
    ignore_sensor(home.store, PIR)
    home.at(710)
    assert home.gaps[1:] == [("blueprint", 30, 710)]


def test_our_own_absence_is_not_held_against_home_assistant(home):
    home.at(0, snapshot(state(PIR, "off", 0)))
    home.restart()
    turn = home.at(5000, joined=True)
    assert ("homeadl/home_assistant/get", b"") in turn.published
    assert home.gaps == []


def test_a_sensor_without_its_label_is_silent_until_it_has_it_again(home):
    home.at(0, snapshot(state(PIR, "off", 0)))
    home.at(100, snapshot())
    home.at(750, snapshot())
    assert json.loads(home.shown["homeadl/home_assistant/health"])["which"] == {"sensors": [PIR]}
    home.at(800, snapshot(state(PIR, "off", 0)))
    assert home.gaps == [(PIR, 100, 800)]


def test_a_forgotten_sensor_leaves_no_level_behind(home):
    home.at(0, ("zigbee2mqtt/pir", {"occupancy": False}))
    forget_sensor(home.store, PIR)
    home.at(10, ("zigbee2mqtt/pir", {"occupancy": True}))
    assert home.events == []


def test_a_sensor_heard_three_ways_has_each_event_once(home):
    home.at(0, snapshot(state(PIR, "off", 0)), ("zigbee2mqtt/pir", {"occupancy": False}))
    home.at(1, *streamed(PIR, "off"))
    home.at(10, ("zigbee2mqtt/pir", {"occupancy": True}))
    home.at(10.2, *streamed(PIR, "on"))
    home.at(10.3, change(PIR, "on", 10.1, "off"))
    home.at(20, (STATUS, "offline"), ("zigbee2mqtt/pir", {"occupancy": False}))
    assert home.events == [(10.1, "ON"), (20, "OFF")]


@pytest.mark.parametrize(
    ("setting", "said", "kept"),
    [(None, "Europe/Berlin", "Europe/Berlin"), ("Asia/Tokyo", "Europe/Berlin", "Asia/Tokyo")],
)
def test_the_zone_is_home_assistants_unless_it_is_set(tmp_path, setting, said, kept):
    home = Home(tmp_path, timezone=setting)
    home.at(0, snapshot(zone="../../no/such/zone"), snapshot(zone=said))
    assert home.at(1).zone.key == home.read(ZONE.get) == kept
    home.close()


@pytest.mark.parametrize(
    "payload",
    [
        b"",
        b"\xff\xfe",
        b'{"version": 2, "states": []}',
        b'{"version": 1, "states": [], "x": ' + b"[" * 200_000,
        b" " * 1_000_001,
        change(PIR, "on", 0, "off", changed="yesterday")[1],
        change("binary_sensor.a b", "on", 0, "off")[1],
    ],
    ids=range(7),
)
def test_a_malformed_message_is_refused_with_its_cause(home, payload):
    turn = home.at(0, (FORWARDED, payload), change(PIR, "on", 0, "off"))
    assert len(turn.refused) == 1
    assert "unforeseen" not in turn.refused[0]
    assert home.events == [(0, "ON")]


def test_a_flood_of_names_does_not_stop_the_known_sensors(home):
    home.at(0, change(PIR, "on", 0, "off"))
    flood = [state(f"binary_sensor.n{n}", "off", 1) for n in range(MOST_SENSORS + 50)]
    turn = home.at(1, snapshot(*flood, state(PIR, "on", 0)), change(PIR, "off", 1, "on"))
    assert len(turn.refused) == 51
    assert home.events == [(0, "ON"), (1, "OFF")]
