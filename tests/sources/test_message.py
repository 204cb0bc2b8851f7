import json
from contextlib import suppress
from datetime import UTC
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from homeadl.errors import InputError
from homeadl.events import SensorKind
from homeadl.simulator import simulate
from homeadl.sources.casas import WallClock
from homeadl.sources.message import read_message, write_message

BERLIN = ZoneInfo("Europe/Berlin")


def read(payload, received=None):
    return read_message(payload, WallClock(BERLIN), received)


def test_a_line_and_its_json_are_the_same_event():
    said = {"time": "2024-03-05T06:10:02.5Z", "sensor": "Stove", "room": "Kitchen", "value": "on"}
    line = read(b"2024-03-05 07:10:02.5 Kitchen Stove ON Cook\n")
    assert read(json.dumps({**said, "label": "Cook", "extra": 1}).encode()) == line


def test_every_event_survives_being_a_message():
    events = simulate(1, pace=0.2)
    assert [read(write_message(event, BERLIN)) for event in events] == events
    assert [read_message(write_message(e, None), WallClock(UTC), None) for e in events] == events


def test_json_may_name_the_kind_and_leave_out_the_time():
    event = read(b'{"sensor": "mat", "value": true, "kind": "bed"}', received=7)
    assert (event.time, event.sensor.kind, event.value) == (7, SensorKind.BED, "ON")


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (b'{"sensor": "a", "value": "ON"}', "needs a time"),
        (b'{"sensor": "a", "time": 1}', "missing required field `value`"),
        (b'{"sensor": "a", "value": "ON", "time": 1709618400000}', "time"),
        (b'{"sensor": "a\\u0000", "value": "ON", "time": 1}', "control characters"),
        (b"\xff\xfe", "no event"),
        (b'{"a":' + b"[" * 4000, "no event"),
        (b"x" * 5000, "over 4096 bytes"),
    ],
    ids=range(7),
)
def test_a_bad_payload_is_refused_with_its_cause(payload, cause):
    with pytest.raises(InputError, match=cause):
        read(payload)


FIELDS = st.sampled_from(["time", "sensor", "value", "room", "kind", "label", "repeat"])
VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text()


@given(st.dictionaries(FIELDS, VALUES))
def test_any_json_is_a_storable_event_or_an_input_error(changes):
    with suppress(InputError):
        event = read(json.dumps({"time": 1, "sensor": "a", "value": "ON", **changes}).encode(), 5)
        assert abs(event.time) < 2**62
        assert event.sensor.name.split() == [event.sensor.name]
