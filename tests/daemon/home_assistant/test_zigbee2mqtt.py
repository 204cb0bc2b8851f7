import pytest

from homeadl.events.times import SECOND
from tests.daemon.home_assistant.scenes import START, STATUS

DOOR, BRIDGE = "zigbee2mqtt/Küche/Kühlschrank", "zigbee2mqtt/bridge/state"
NAME = "binary_sensor.kuche_kuhlschrank_contact"


def devices(**names):
    light = {"exposes": [{"type": "light", "features": []}]}
    return "zigbee2mqtt/bridge/devices", [
        {
            "ieee_address": address,
            "friendly_name": name,
            "definition": light if "lamp" in name else None,
        }
        for address, name in names.items()
    ]


@pytest.mark.parametrize(
    ("key", "idle", "active", "name", "kind"),
    [
        ("occupancy", False, True, "binary_sensor.bad_occupancy", "motion"),
        ("presence", False, True, "binary_sensor.bad_presence", "motion"),
        ("contact", True, False, "binary_sensor.bad_contact", "door"),
        ("vibration", False, True, "binary_sensor.bad_vibration", "vibration"),
        ("state", "OFF", "ON", "switch.bad", "appliance"),
        ("power", 0, 1200.5, "sensor.bad_power", "appliance"),
    ],
)
def test_each_kind_of_device(home, key, idle, active, name, kind):
    home.at(0, ("zigbee2mqtt/Bad", {key: idle, "temperature": 20}))
    home.at(5, ("zigbee2mqtt/Bad", {key: active, "temperature": 20}))
    assert home.events == [(5, "OPEN" if kind == "door" else "ON")]
    sensors = [known.sensor for known in home.sensors.values()]
    assert [(s.name, s.kind, s.room) for s in sensors] == [(name, kind, "Bathroom")]


def test_commands_groups_and_the_bridges_talk_are_not_sensors(home):
    home.at(0, devices(x1="lamp"))
    for name in ("lamp", "lamp/set", "lamp/l1/set/state", "lamp/get", "all", "bridge/info"):
        home.at(1, (f"zigbee2mqtt/{name}", {"state": "ON"}), (f"zigbee2mqtt/{name}/action", "on"))
    assert list(home.sensors) == ["light.lamp"]


def test_a_rename_while_we_were_away_keeps_the_sensor(home):
    home.at(0, devices(x1="0x01"), ("zigbee2mqtt/0x01", {"contact": True}))
    home.restart()
    home.at(10, devices(x1="Küche/Kühlschrank"), retained=True)
    home.at(20, (DOOR, {"contact": False}))
    assert home.events == [(20, "OPEN")]
    assert home.sensors[NAME].sensor.name == "binary_sensor.0x01_contact"
    assert home.sensors[NAME].sensor.room == "Kitchen"


def test_an_offline_device_is_a_gap_that_its_cache_does_not_close(home):
    home.at(0, (DOOR, {"contact": True}))
    home.at(10, (f"{DOOR}/availability", {"state": "offline"}))
    home.at(20, (DOOR, {"contact": True}))
    home.at(30, (f"{DOOR}/availability", {"state": "online"}), (DOOR, {"contact": False}))
    assert (home.events, home.gaps) == ([], [(NAME, 10, 30)])


def test_a_stale_cache_after_the_bridge_crashed_is_no_opening(home):
    home.at(0, (DOOR, {"contact": True}))
    home.at(10, (BRIDGE, "offline"))
    home.at(20, (BRIDGE, "online"), (DOOR, {"contact": False}))
    assert (home.events, home.gaps) == ([], [("zigbee2mqtt", 10, 20)])


def test_a_replay_of_what_we_missed_is_no_event_but_a_change_in_that_moment_is(home):
    other = "zigbee2mqtt/hall"
    home.at(0, (DOOR, {"contact": True}), (other, {"occupancy": False}))
    home.at(10, connected=False)
    home.at(100, (STATUS, "online"), (other, {"occupancy": False, "battery": 80}), joined=True)
    home.at(130, (DOOR, {"contact": False}), (other, {"occupancy": True}))
    assert home.events == [(130, "ON")]


def test_last_seen_dates_a_backlog(home):
    home.at(0, (DOOR, {"contact": True, "last_seen": "2024-03-05T08:00:00+01:00"}))
    home.at(900, (DOOR, {"contact": False, "last_seen": (START + 60 * SECOND) // 1000}))
    assert home.events == [(60, "OPEN")]


@pytest.mark.parametrize(
    "payload", [b"{", b'{"a":' * 10_000, b"{" + b" " * 70_000 + b"}"], ids=["cut", "deep", "huge"]
)
def test_a_malformed_state_is_refused(home, payload):
    (cause,) = home.at(0, (DOOR, payload)).refused
    assert "the state of Küche/Kühlschrank" in cause
