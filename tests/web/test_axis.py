from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from homeadl.events.times import MINUTE, day_bounds, from_datetime
from homeadl.web.axis import Axis

ZONES = ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kolkata"]


@pytest.mark.parametrize(
    ("day", "hours", "changed"),
    [(date(2024, 3, 31), 23, 2), (date(2024, 10, 27), 25, 2), (date(2024, 6, 1), 24, None)],
)
def test_eight_o_clock_is_in_the_same_place_on_every_day(day, hours, changed):
    zone = ZoneInfo("Europe/Berlin")
    axis = Axis(day, zone)
    assert (axis.hours, axis.changed_hour) == (hours, changed)
    assert axis.minute(from_datetime(datetime.combine(day, time(8), zone))) == 480


@given(st.dates(date(2024, 1, 1), date(2024, 12, 31)), st.sampled_from(ZONES))
@example(date(2024, 9, 8), "America/Santiago")  # midnight is skipped
@example(date(2024, 4, 6), "America/Santiago")
@example(date(2024, 10, 6), "Australia/Lord_Howe")  # by half an hour
@example(date(2024, 10, 27), "Europe/Berlin")
def test_time_runs_one_way_from_edge_to_edge(day, zone):
    axis = Axis(day, ZoneInfo(zone))
    assert (axis.start, axis.end) == day_bounds(day, ZoneInfo(zone))
    places = [axis.at(t) for t in range(axis.start, axis.end + 1, 10 * MINUTE)]
    assert places == sorted(set(places))
    assert (places[0], places[-1]) == (0, 100)
