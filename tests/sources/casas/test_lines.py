from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from homeadl.errors import InputError
from homeadl.events import Event, RoomKind, SensorKind
from homeadl.events.sensors import describe_sensor
from homeadl.events.times import from_datetime
from homeadl.sources.casas import format_line, normal_value, parse_line

TIME = from_datetime(datetime(2024, 3, 5, 7, 10, 2, 500_000, UTC))
BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("rest", "sensor", "value", "label"),
    [
        (" Kitchen Stove ON Cook_Breakfast", "Kitchen/Stove", "ON", "Cook_Breakfast"),
        (" Kitchen Stove ON \t\r\n", "Kitchen/Stove", "ON", None),
        (" Kitchen Stove off None", "Kitchen/Stove", "OFF", "None"),
        ("\tKitchen Stove\tON Make tea", "Kitchen/Stove", "ON", "Make_tea"),
        ("\tLiving Room\tFloor lamp\tON", "Living_Room/Floor_lamp", "ON", None),
        (" Kitchen 12 ON", "Kitchen/12", "ON", None),
        (" Kitchen Start 5", "Kitchen/Start", "5", None),
        (" Unknown c ON", "c", "ON", None),
        ("\tM014  ON\tMeal_Preparation begin", "M014", "ON", "Meal_Preparation"),
        ("\tM014 ON\tWash hands\tend", "M014", "ON", "Wash_hands"),
        (" m014 on", "M014", "ON", None),
        (" T002 21.5 Sleeping end", "T002", "21.5", "Sleeping"),
        (" E01 STOP_INSTRUCT", "E01", "STOP_INSTRUCT", None),
        (',Kitchen,ON,Cook="begin"', "Kitchen/Kitchen", "ON", "Cook"),
        (',"Kitchen","ON","Cook=""end"""', "Kitchen/Kitchen", "ON", "Cook"),
        (",KitchenAStove,ON,Cook", "Kitchen/KitchenAStove", "ON", "Cook"),
        (";KitchenATemperature;21,5;", "Kitchen/KitchenATemperature", "21.5", None),
        ("\tM014\tKitchen\tStove\tON\tControl4-Motion\tCook", "Kitchen/Stove-M014", "ON", "Cook"),
        ("\tLS01\tIgnore\tIgnore\t27\tControl4-LightSensor\tEat", "LS01", "27", "Eat"),
    ],
)
def test_every_dialect(rest, sensor, value, label):
    event = parse_line(f"2024-03-05 07:10:02.5{rest}", UTC)
    assert (event.time, event.sensor.name, event.value, event.label) == (TIME, sensor, value, label)


def test_a_sensor_named_after_its_room_is_in_that_room():
    sensor = parse_line("2024-03-05,07:10:02,OutsideDoor,OPEN", UTC).sensor
    assert (sensor.room_kind, sensor.kind) == (RoomKind.ENTRANCE, SensorKind.DOOR)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("M014 ONc", "no sensor and value"),
        ("M014 OFF5 Sleeping end", "no sensor and value"),
        ("M014 nan", "no sensor and value"),
        ("M014 1e999", "no sensor and value"),
        ("ON", "no sensor and value"),
        ("c OFF", "stray letter"),
        ("M014 ON \x1b[31m", "control characters"),
        ("M014 ON " + "x" * 3000, "over 2,000 characters"),
        ("M014 ON\n2024-03-05 07:10:03 M014 OFF", "several lines"),
    ],
)
def test_a_corrupt_line_is_refused_with_its_cause(rest, cause):
    with pytest.raises(InputError, match=cause):
        parse_line(f"2024-03-05 07:10:02 {rest}", UTC)


def test_values():
    assert [normal_value(text) for text in ("on", "Closed", "TRUE", "-3,5")] == [
        "ON",
        "CLOSE",
        "ON",
        "-3.5",
    ]
    with pytest.raises(InputError, match="'OPENc' is not"):
        normal_value("OPENc")


names = st.text('abcXYZé_-./=",;|#019', min_size=1, max_size=8) | st.sampled_from(["On", "end"])


@given(
    st.integers(0, 4 * 10**15),
    names,
    names | st.just(""),
    st.sampled_from(["ON", "CLOSE", "END", "21.5", "0"]),
    names | st.none(),
)
@example(from_datetime(datetime(2024, 10, 27, 1, 30, tzinfo=UTC)), "M01", "", "ON", None)
def test_a_written_line_reads_back(time, detail, room, value, label):
    event = Event(time, describe_sensor(detail, value, room), value, label)
    again = parse_line(format_line(event, BERLIN), BERLIN)
    assert (again.time, again.sensor.name, again.value, again.label) == (
        time,
        event.sensor.name,
        value,
        label,
    )


@given(st.text(), st.sampled_from(["", "2024-03-05 07:10:02", "2024-03-05 07:10:02,M01,"]))
def test_no_text_raises_anything_but_an_input_error(text, start):
    with suppress(InputError):
        assert parse_line(start + text, UTC).value
