import pytest

from homeadl.events.times import SECOND
from homeadl.store.events import read_events
from tests.daemon.home_assistant.scenes import START, STATUS, Home, streamed
from tests.sources.recorded import EVENTS, RECORDINGS, spelled

PIR = "binary_sensor.hall_motion"


@pytest.fixture
def home(home):
    home.at(0, *streamed(PIR, "off", 0))
    home.at(2)
    return home


@pytest.mark.parametrize("as_backlog", [False, True])
def test_a_recorded_stream_with_restarts_of_home_assistant_and_the_broker(tmp_path, as_backlog):
    home = Home(tmp_path / "recorded", statestream_topic="ss")
    lines = [line.split() for line in (RECORDINGS / "statestream.txt").read_text().splitlines()]
    timed = [(float(time) - START / SECOND, (topic, said)) for time, topic, said in lines]
    end = timed[-1][0]
    if as_backlog:
        home.at(end, *(message for _, message in timed))
    else:
        for second, message in timed:
            home.at(second, message)
    home.at(end + 2)

    # The pill box had another name, which is not in the recording, for its first two events.
    assert spelled(home.read(lambda db: list(read_events(db)))) == EVENTS[:1] + EVENTS[3:]
    assert not [gap for gap in home.gaps if "binary_sensor" in gap[0] and gap[2] is None]
    home.close()


def test_fast_changes_get_their_own_times(home):
    on, off = streamed(PIR, "on", 5.1), streamed(PIR, "off", 5.2)
    home.at(9, on[0], off[0])
    home.at(9.1, on[1], off[1])
    assert home.events == [(5.1, "ON"), (5.2, "OFF")]


def test_a_state_that_waits_for_its_time_survives_a_restart(home):
    state, time = streamed(PIR, "on", 4)
    home.at(5, state)
    home.restart()
    home.at(5.5, time)
    assert home.events == [(4, "ON")]


def test_repeats_and_retained_states_are_no_events(home):
    home.at(5, *streamed(PIR, "off", 0), ("homeassistant/binary_sensor/hall_motion/state", '"on"'))
    home.at(10, *streamed(PIR, "on", 9), retained=True)
    home.at(12)
    home.at(13, *streamed(PIR, "off", 13))
    assert home.events == [(13, "OFF")]


def test_old_news_after_a_broker_restart_takes_no_newer_states_time(home):
    new, old = streamed(PIR, "off", 20), streamed(PIR, "unavailable")
    home.at(10, (STATUS, "offline"))
    home.at(20, new[0], *old, new[1])
    home.at(20.2, *streamed(PIR, "on", 20.2), *streamed(PIR, "off", 20.3))
    home.at(25, (STATUS, "online"))
    home.at(30, *streamed(PIR, "on", 30))
    assert home.events == [(20.2, "ON"), (20.3, "OFF"), (30, "ON")]
    assert home.gaps == [("statestream", 10, 20)]


def test_times_may_be_turned_off(home):
    home.at(10, *streamed(PIR, "on"))
    home.at(11)
    home.at(20, *streamed(PIR, "off"))
    assert home.events == [(10, "ON"), (20, "OFF")]


def test_our_own_entity_under_another_name_and_a_calendar_flag_are_no_sensors(home):
    for name, shown in (
        ("gran_asleep", "Gran Asleep"),
        ("workday", "Workday"),
        ("a", "K\\u00fcche PIR"),
    ):
        about = (f"homeassistant/binary_sensor/{name}/friendly_name", f'"{shown}"')
        home.at(5, *streamed(f"binary_sensor.{name}", "off", 5), about)
    home.at(7)
    assert home.sensors.keys() == {PIR, "binary_sensor.a"}
    assert home.sensors["binary_sensor.a"].sensor.room_kind == "kitchen"


def test_attributes_that_follow_the_first_state_decide_what_it_is(home):
    for name, device_class in (("meds", '"door"'), ("remote_ui", '"connectivity"')):
        home.at(5, *streamed(f"binary_sensor.{name}", "off", 5))
        home.at(5.1, (f"homeassistant/binary_sensor/{name}/device_class", device_class))
    home.at(
        7, *streamed("binary_sensor.homeadl_asleep", "on", 7), *streamed("sensor.temp", "21", 7)
    )
    home.at(9)
    assert {name: known.sensor.kind for name, known in home.sensors.items()} == {
        PIR: "motion",
        "binary_sensor.meds": "door",
    }
