from datetime import UTC

from hypothesis import given
from hypothesis import strategies as st

from homeadl.events.times import MINUTE
from homeadl.medication.suggestions import suggest
from homeadl.medication.windows import check_windows
from tests.medication.scenes import at


def test_habits_become_windows_even_across_midnight_and_strays_do_not():
    times = [at("08:05", n) + n * 3 * MINUTE for n in range(10)]
    times += [at("23:35", n) + n * 6 * MINUTE for n in range(10)]
    found = suggest([*times, at("14:00", 2), at("14:10", 5)], UTC)
    assert {str(one.window) for one in found} == {"morning=08:00-09:00", "night=23:30-00:30"}


def test_two_days_are_no_habit():
    assert suggest([at("08:00"), at("08:00", 2)], UTC) == suggest([], UTC) == []


@given(st.lists(st.integers(0, 5 * 24 * 60), min_size=20, max_size=80))
def test_a_suggestion_can_always_be_saved(minutes):
    found = suggest([at("00:00") + minute * MINUTE for minute in minutes], UTC)
    check_windows([one.window for one in found])
    assert all(0 < one.days <= one.of_days for one in found)
