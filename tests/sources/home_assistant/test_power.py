import pytest
from hypothesis import given
from hypothesis import strategies as st

from homeadl.events import Sensor, SensorKind
from homeadl.events.times import MINUTE
from homeadl.sources.home_assistant.entities import Entity
from homeadl.sources.home_assistant.levels import Level, News, Reading, Source

PLUG = Sensor("sensor.plug_power", kind=SensorKind.APPLIANCE)


def uses(spells):
    """The events, by minute, of a plug that draws each number of watts for its minutes."""
    level, now, events = Level(Source.BLUEPRINT), 0, []
    for watts, minutes in spells:
        events += level.take(PLUG, Reading(Entity(PLUG.name), float(watts), now, News.REPORT))
        now += round(minutes * MINUTE)
    return [(event.time / MINUTE, event.value) for event in events + level.expire(PLUG, now)]


def test_a_hobs_pulses_are_one_use():
    pulses = [(1800, 0.5), (2, 0.5)] * 10
    assert uses([(2, 60), *pulses, (2, 60)]) == [(60, "ON"), (70.5, "OFF")]


@pytest.mark.parametrize(
    ("day", "start", "end"),
    [
        ([(3.5, 600), (2000, 3), (3.6, 837)], 600, 604),
        ([(0, 1080), (9, 300), (0, 60)], 1080, 1381),
        ([(0, 480), (14, 600), (110, 240), (14, 120)], 1080, 1321),
        ([(60, 540), (210, 480), (64, 420)], 540, 1021),
        ([(1, 420), (120, 960), (1, 60)], 420, 1381),
    ],
    ids=["kettle", "small lamp", "television, off at night", "server", "on nearly all day"],
)
def test_by_the_third_day_only_real_use_is_use(day, start, end):
    third = [(minute - 2880, value) for minute, value in uses(day * 3) if minute >= 2880]
    assert third == [(start, "ON"), (end, "OFF")]


def test_a_new_appliance_on_the_plug_is_learned():
    weeks = [(0, 1430), (2000, 10)] * 60 + [(20, 1200), (200, 240)] * 5
    assert [value for minute, value in uses(weeks) if minute > 64 * 1440] == ["OFF", "ON"]


@given(st.lists(st.tuples(st.floats(0, 1e6), st.floats(0.01, 5000)), max_size=40))
def test_a_use_never_starts_twice_and_events_are_in_order(spells):
    events = uses(spells)
    assert events == sorted(events, key=lambda event: event[0])
    assert "ON ON" not in " ".join(value for _, value in events)
