"""What holds for any traffic."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.daemon.home_assistant.scenes import FORWARDED, STATUS, Home, change, streamed

PIR = "binary_sensor.pir_occupancy"

atoms = st.one_of(
    st.sampled_from([None, True, False, "on", "OFF", "unavailable", "NaN", "1e999", 10**30, ""]),
    st.sampled_from(["2024-03-05T07:00:00Z", "0001-01-01T00:00:00+14:00", PIR, "sensor.a_power"]),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(max_size=8),
)
names = st.sampled_from(["a", "b", "a/b", "", "é" * 300, "\x01", "bridge", "☃"])
entity_ids = st.sampled_from([PIR, "sensor.a_power", "light.a", "switch.b", "zone.a", "x"])


def some(*keys):
    return st.dictionaries(st.sampled_from(keys), atoms, max_size=4)


states = st.builds(
    lambda name, new, old, more: change(name, new, 0, old)[1]["states"][0] | more,
    entity_ids,
    *[st.sampled_from(["on", "off", "5", "900", "unknown", None])] * 2,
    st.just({}) | some("changed", "area", "device_class", "unit", "name", "chosen"),
)
messages = st.one_of(
    st.tuples(
        st.just(FORWARDED),
        st.fixed_dictionaries(
            {"version": st.just(1), "states": st.lists(states, max_size=3)},
            optional={
                "snapshot": st.booleans(),
                "zone": st.text(max_size=5),
                "renamed": st.dictionaries(entity_ids, entity_ids, max_size=3),
            },
        ),
    ),
    st.tuples(
        names.map("zigbee2mqtt/{}".format),
        some("contact", "occupancy", "power", "state", "brightness", "last_seen"),
    ),
    st.tuples(
        st.just("zigbee2mqtt/bridge/devices"),
        st.lists(st.fixed_dictionaries({"ieee_address": names, "friendly_name": names})),
    ),
    st.tuples(
        st.sampled_from([STATUS, "zigbee2mqtt/bridge/state", "zigbee2mqtt/a/availability"]),
        st.sampled_from(["online", "offline", ""]),
    ),
    st.tuples(
        st.builds(
            "homeassistant/{}/{}/{}".format,
            st.sampled_from(["sensor", "light", "binary_sensor"]),
            st.sampled_from(["a", "a_power", "pir_occupancy", "", "\x01", "é" * 300]),
            st.sampled_from(["state", "last_changed", "device_class", "unit_of_measurement"]),
        ),
        atoms.map(str) | st.binary(max_size=8),
    ),
)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.lists(messages, max_size=5), st.booleans(), st.booleans())))
def test_no_message_has_an_unforeseen_effect(turns):
    with TemporaryDirectory() as folder:
        home = Home(Path(folder))
        for step, (batch, retained, restart) in enumerate([*turns, ([], False, True)]):
            refused = home.at(40 * step, *batch, retained=retained).refused
            assert not [cause for cause in refused if "unforeseen" in cause]
            if restart:
                home.restart()
        assert json.loads(home.shown["homeadl/home_assistant/present"])
        home.close()


@settings(max_examples=15)
@given(
    st.sampled_from(["blueprint", "statestream", "zigbee2mqtt"]),
    st.lists(st.tuples(st.sampled_from(["on", "off", "unavailable"]), st.booleans()), max_size=12),
)
def test_the_events_are_the_witnessed_changes_whatever_the_input_and_the_restarts(source, steps):
    expected, old = [], "unavailable"
    with TemporaryDirectory() as folder:
        home = Home(Path(folder))
        for step, (new, restart) in enumerate(steps):
            second, there = 10 * step, new != "unavailable"
            said = {
                "blueprint": [change(PIR, new, second, old)],
                "statestream": streamed(PIR, new, second),
                "zigbee2mqtt": [
                    ("zigbee2mqtt/pir/availability", "online" if there else "offline"),
                    *[("zigbee2mqtt/pir", {"occupancy": new == "on", "n": step})] * there,
                ],
            }
            home.at(second, *said[source])
            if restart:
                home.restart()
            home.at(second + 2)
            if {old, new} == {"on", "off"}:
                expected.append((second, new.upper()))
            old = new
        assert home.events == expected
        home.close()
