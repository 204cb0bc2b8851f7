import pytest

from homeadl.events import Event, Gap, GapCause, RoomKind, Sensor, SensorKind
from homeadl.events.times import HOUR
from homeadl.home.importing import import_events
from homeadl.home.schedule import read_schedule
from homeadl.store.gaps import add_gap
from homeadl.store.sensors import Registry
from tests.web.visitor import NOW, ZONE

SHEET = "/sensors/one?sensor=a%26b/c"


@pytest.fixture(autouse=True)
def _two_more(visitor):
    events = [Event(NOW - 2 * HOUR, Sensor("a&b/c"), "ON"), Event(NOW, Sensor("new"), "ON")]
    import_events(visitor.store, events, ZONE)


def known(visitor, name="a&b/c"):
    return visitor.read(Registry).named(name)


def test_each_sensor_says_when_it_was_heard_and_if_it_is_silent(visitor):
    assert "a&b/c Motion · heard 2 h ago" in visitor.open("/sensors").text
    visitor.write(add_gap, Gap(GapCause.SENSOR, NOW - HOUR, None, "a&b/c"))
    text = visitor.open("/sensors").text
    assert "a&b/c Silent" in text
    assert "Gone silent Check their batteries, and that they are in range. a&b/c" in text


def test_editing(visitor):
    visitor.press(SHEET, "Save", {"room": "Back room", "room_kind": "bedroom", "kind": "bed"})
    edited = Sensor("a&b/c", "Back_room", RoomKind.BEDROOM, SensorKind.BED)
    assert known(visitor).sensor == edited
    visitor.press(SHEET, "Save")
    assert visitor.press(SHEET, "Save", {"kind": "telepathy"}).status == 400
    assert known(visitor).sensor == edited


def test_ignoring_and_undoing(visitor):
    page = visitor.press(SHEET, "Ignore")
    assert known(visitor).ignored
    visitor.press(page, "Undo")
    assert not known(visitor).ignored


def test_using_as_the_pill_box(visitor):
    visitor.press(SHEET, "Use as pill box")
    assert "a&b/c" in visitor.read(read_schedule).pillboxes
    visitor.press(SHEET, "Stop using")
    assert "a&b/c" not in visitor.read(read_schedule).pillboxes


def test_replacing(visitor):
    assert visitor.press(SHEET, "Replace").status == 400
    visitor.press(SHEET, "Replace", {"successor": "new"})
    assert known(visitor, "new") == known(visitor)
