"""Faults that projects like this one have shipped. Each test names where it was reported."""

import json
from datetime import UTC, date, time
from zoneinfo import ZoneInfo

import pytest

from homeadl.daemon.schedule import request_if_due
from homeadl.events import Event, Sensor
from homeadl.events.times import DAY, MINUTE, SECOND, day_bounds, to_datetime
from homeadl.home.doses import read_doses
from homeadl.home.schedule import set_windows
from homeadl.home.sensors import replace_sensor
from homeadl.home.silence import silent_sensors
from homeadl.medication import Window
from homeadl.recognition.model import starter_model
from homeadl.store.gaps import OpenGaps
from homeadl.store.runs import RunStatus, add_run, read_runs
from homeadl.store.sensors import Registry
from tests.daemon.home_assistant.scenes import START, STATUS, change, snapshot, state, streamed

BOX, PIR, PLUG = "zigbee2mqtt/Pill box", "binary_sensor.pir", "sensor.washer_power"
BERLIN = ZoneInfo("Europe/Berlin")


def silent(home, second):
    now = START + second * SECOND
    return home.read(lambda db: silent_sensors(Registry(db), OpenGaps(db).current.values(), now))


def test_a_repeated_open_contact_is_no_opening_and_no_dose(home):
    """Koenkk/zigbee2mqtt 4225"""
    home.at(0, (BOX, {"contact": False, "battery": 90}))
    with home.store.writing() as db:
        window = Window("morning", time(7), time(8), pillboxes=("binary_sensor.pill_box_contact",))
        set_windows(db, [window], START, since=START - DAY)

    def confirmed(second):
        day, now = date(2024, 3, 5), START + second * SECOND
        return home.read(lambda db: read_doses(db, UTC, day, day, now)).doses[0].confirmed

    home.at(60, (BOX, {"contact": False, "battery": 89}))
    home.restart()
    home.at(120, (BOX, {"contact": False, "battery": 88}))
    home.at(180, ("zigbee2mqtt/bridge/state", {"state": "online"}), (BOX, {"contact": False}))
    assert (home.events, confirmed(181)) == ([], False)

    home.at(240, (BOX, {"contact": True}))
    home.at(250, (BOX, {"contact": False}))
    assert (home.events, confirmed(251)) == ([(240, "CLOSE"), (250, "OPEN")], True)


def test_cached_state_of_a_dead_sensor_is_no_sign_of_life(home):
    """Koenkk/zigbee2mqtt 1720"""
    dead = ("zigbee2mqtt/attic", {"occupancy": False, "linkquality": 30})
    home.at(0, dead, ("zigbee2mqtt/hall", {"occupancy": False}))
    later = 4 * 24 * 3600
    home.at(later, dead, ("zigbee2mqtt/hall", {"occupancy": True}))
    home.at(later + 100, ("zigbee2mqtt/bridge/state", "online"))
    home.at(later + 102, dead)
    home.restart()
    home.at(later + 200, (STATUS, "online"))
    home.at(later + 230, dead)
    home.restart()
    home.at(later + 300, dead, retained=True)

    assert silent(home, later + 300) == {"binary_sensor.attic_occupancy": START}


def test_a_snapshot_is_no_sign_of_life_either(home):
    home.at(0, snapshot(state(PIR, "off", 0)))
    home.at(1, change(PIR, "on", 1, "off"))
    home.at(600, snapshot(state(PIR, "on", 1)))
    assert home.sensors[PIR].heard == START + SECOND


@pytest.mark.parametrize(
    "says",
    [
        lambda new, second, old: [change(PIR, new, second, old)],
        lambda new, second, old: streamed(PIR, new, second),
        lambda new, second, old: streamed(PIR, new),
    ],
    ids=["blueprint", "statestream", "statestream without times"],
)
def test_occupied_after_a_boot_is_a_level(home, says):
    """Hankanman/Area-Occupancy-Detection 419"""
    states = ["unknown", "off", "unavailable", "unknown", "on", "off"]
    for step in range(1, len(states)):
        home.at(10 * step, *says(states[step], 10 * step, states[step - 1]))
        home.at(10 * step + 2)
    assert home.events == [(50, "OFF")]
    assert home.gaps == [(PIR, 20, 40)]


def test_a_plug_that_drops_and_says_no_more_ends_on_a_timer_even_across_a_restart(home):
    """3dg1luk43/ha_washdata 197"""
    home.at(0, snapshot(state(PLUG, "0", 0)))
    home.at(10, change(PLUG, "1900", 10, "0"))
    home.at(100, change(PLUG, "1", 100, "1900"))
    home.restart()
    home.at(159)
    assert home.events == [(10, "ON")]
    home.at(161)
    assert home.events == [(10, "ON"), (160, "OFF")]


def test_each_plug_learns_its_own_standby(home):
    """3dg1luk43/ha_washdata 445"""
    for hour, (washer, lamp, tv) in enumerate([(3.5, 0, 12), (3.9, 9, 14), (3.2, 0, 11)]):
        watts = {"washer": washer, "lamp": lamp, "tv": tv}
        home.at(hour * 3600, *((f"zigbee2mqtt/{n}", {"power": w}) for n, w in watts.items()))
    home.at(7300)
    assert home.events == [(3600, "ON"), (7260, "OFF")]


def test_a_radar_that_is_on_all_night_is_no_fault(home):
    """Hankanman/Area-Occupancy-Detection 466"""
    bedroom = {"area": "Bedroom", "device_class": "occupancy"}
    home.at(0, change(PIR, "on", 0, "off", **bedroom))
    for second in range(300, 14 * 3600, 600):
        home.at(second, snapshot(state(PIR, "on", 0, **bedroom)))
    assert (home.events, home.gaps, silent(home, 14 * 3600)) == ([(0, "ON")], [], {})


def test_history_carries_on_through_a_rename_and_a_swap(home):
    """jseidl/magic-areas 244"""
    renamed, swapped = "binary_sensor.hob", "binary_sensor.new_pir"
    home.at(0, change(PIR, "on", 0, "off"))
    home.at(10, snapshot(state(renamed, "on", 10), renamed={PIR: renamed}))
    home.at(20, change(renamed, "off", 20, "on"))
    assert home.gaps == []
    home.at(30, snapshot(state(swapped, "off", 30)))
    replace_sensor(home.store, renamed, swapped)
    home.at(40, change(swapped, "on", 40, "off"))

    assert home.events == [(0, "ON"), (20, "OFF"), (40, "ON")]
    assert {known.sensor.name for known in home.sensors.values()} == {PIR}
    assert home.gaps == [(PIR, 30, 40)]


def test_minutes_of_data_do_not_replace_the_model():
    """Hankanman/Area-Occupancy-Detection 520"""
    from homeadl.training.promotion import challenge  # it brings scikit-learn

    sensor = Sensor("binary_sensor.new_pir")
    events = [
        Event(START + n * SECOND, sensor, "ON", ("Eat", "Work")[n // 150]) for n in range(300)
    ]
    assert not challenge(starter_model(), events, UTC, seed=0, budget_s=10).promoted


def test_no_entity_changes_with_every_event(home):
    """Hankanman/Area-Occupancy-Detection 467"""
    seen = set()
    for second in range(300):
        new, old = ("on", "off") if second % 2 else ("off", "on")
        shown = home.at(second, change(PIR, new, second, old)).shown
        seen |= {item for item in shown.items() if "/home_assistant/" in item[0]}
    assert len(home.events) == 300
    assert 2 <= len(seen) <= 10


@pytest.mark.parametrize("day", [date(2024, 3, 31), date(2024, 10, 27)])
def test_a_clock_change_moves_neither_the_night_nor_a_window(home, day):
    """home-assistant/core 58783 and 81382"""
    start, end = day_bounds(day, BERLIN)
    with home.store.writing() as db:
        for now in range(start, end, 15 * MINUTE):
            request_if_due(db, now, time(2, 30), BERLIN)
        set_windows(db, [Window("morning", time(8), time(9))], start - 2 * DAY)
        nights = [run.night for run in read_runs(db)]
        (dose,) = read_doses(db, BERLIN, day, day, end).doses
    assert nights.count(day.isoformat()) == 1
    assert to_datetime(dose.slot.opens, BERLIN).time() == time(8)


def test_entities_and_commands_come_back_after_the_broker_or_home_assistant(
    mosquitto, listener, daemon
):
    """blakeblackshear/frigate 814, mrlt8/docker-wyze-bridge 920"""
    config, present = "homeassistant/device/homeadl/config", "homeadl/home_assistant/present"
    daemon()
    listener.wait_for(config)
    listener.heard.clear()
    listener.publish(STATUS, "online")
    for topic in (config, present, "homeadl/status", "homeadl/home_assistant/get"):
        listener.wait_for(topic)

    mosquitto.stop()
    mosquitto.config.with_name("mosquitto.db").unlink()
    listener.heard.clear()
    mosquitto.start()
    listener.wait_for(config)
    listener.publish("homeadl/home_assistant/correct", "Dress")
    listener.wait_for(present, lambda heard: heard.json["activity"] == "Dress")


def test_what_the_last_training_gained_is_shown(home):
    """3dg1luk43/ha_washdata 213"""
    home.at(0)
    scores = {"serving": {"accuracy": 0.612}, "candidate": {"accuracy": 0.704}}
    with home.store.writing() as db:
        add_run(db, RunStatus.PROMOTED, START, finished=START, reason="Better.", scores=scores)
    home.at(1)
    health = json.loads(home.shown["homeadl/home_assistant/health"])
    assert health["outcome"] == "New model"
    assert health["training"]["accuracy_before"] == 61.2
    assert health["training"]["accuracy_of_candidate"] == 70.4
