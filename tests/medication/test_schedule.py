from datetime import UTC, date, time
from zoneinfo import ZoneInfo

import pytest

from homeadl.errors import InputError
from homeadl.events.times import HOUR, MINUTE, to_datetime
from homeadl.medication import Schedule
from homeadl.medication.windows import find_pillbox, read_windows
from tests.medication.scenes import at, day, schedule, tracked, windows

BERLIN = ZoneInfo("Europe/Berlin")
SPRING, AUTUMN = date(2024, 3, 31), date(2024, 10, 27)


def opening_hours(plan, first=1, last=2):
    slots = plan.slots(UTC, day(first), day(last))
    return [(slot.name, to_datetime(slot.opens, UTC).hour) for slot in slots if not slot.withdrawn]


@pytest.mark.parametrize(
    ("doses", "cause"),
    [
        (["morning"], "is no dose"),
        (["morning=8-9"], "no time of day"),
        (["morning=08:00-25:00"], "no time of day"),
        (["morning=09:00-08:00"], "earlier time first"),
        (["morning=08:00-08:00"], "earlier time first"),
        (["morning=08:00-09:00@someday"], "no weekday"),
        (["a/b=08:00-09:00"], "cannot name a dose"),
        (["+cmd=08:00-09:00"], "cannot name a dose"),
        (["a=08:00-09:00", "A=10:00-11:00"], "two doses are called"),
        (["a=08:00-09:00", "b=08:59-11:00"], "overlap"),
        (["a=23:00-01:00@sun", "b=00:30-02:00@mon"], "overlap"),
    ],
)
def test_a_misleading_schedule_is_refused(doses, cause):
    with pytest.raises(InputError, match=cause):
        windows(*doses)


def test_the_same_hours_may_serve_two_doses_on_different_weekdays():
    plan = schedule("a=08:00-09:00@mon", "b=08:00-09:00@tue-sun")
    assert opening_hours(plan) == [("a", 8), ("b", 8)]


def test_a_pill_box_may_serve_one_dose():
    morning, night = read_windows(["am=8:00-9:00", "pm=20:00-21:00"], ["shelf", "PM=bedside"])
    assert (morning.pillboxes, night.pillboxes) == (("shelf",), ("shelf", "bedside"))
    with pytest.raises(InputError, match="is no pill box"):
        read_windows(["am=8:00-9:00"], ["noon=shelf"])


def test_a_pill_box_name_that_fits_two_sensors_means_neither():
    assert find_pillbox("Door", ["Hall/Door", "Kitchen/Door"]) is None
    assert find_pillbox("box", ["Kitchen/Pillbox"]) is None


@pytest.mark.parametrize("change", [SPRING, AUTUMN])
def test_a_window_keeps_its_hour_when_the_clocks_change(change):
    (slot,) = schedule("morning=08:00-09:00").slots(BERLIN, change, change)
    assert to_datetime(slot.opens, BERLIN).time() == time(8)
    assert slot.closes - slot.opens == HOUR


@pytest.mark.parametrize("change", [SPRING, AUTUMN])
@pytest.mark.parametrize("hours", ["02:10-02:40", "02:30-03:00", "01:45-02:15"])
def test_a_window_in_the_changing_hour_comes_once_and_is_not_empty(change, hours):
    (slot,) = schedule(f"night={hours}").slots(BERLIN, change, change)
    assert slot.closes - slot.opens >= 30 * MINUTE


def test_a_change_spares_the_windows_that_have_closed():
    plan = schedule().changed(windows("morning=10:00-11:00", "evening=19:00-20:00"), at("09:30"))
    assert opening_hours(plan) == [
        ("morning", 8),
        ("evening", 19),
        ("morning", 10),
        ("evening", 19),
    ]


def test_an_open_window_can_be_lengthened():
    plan = schedule().changed(windows("morning=08:00-10:00"), at("08:30"))
    assert [dose.slot.closes for dose in tracked(plan, at("09:30")).doses] == [at("10:00")]


def test_a_dose_moved_to_a_past_hour_is_still_expected_today():
    plan = schedule("daily=20:00-21:00").changed(windows("daily=08:00-09:00"), at("12:00"))
    assert opening_hours(plan) == [("daily", 20), ("daily", 8)]


def test_renaming_a_dose_does_not_make_it_due_again():
    plan = schedule("morning=08:00-09:00").changed(windows("breakfast=08:00-10:00"), at("09:30"))
    assert opening_hours(plan) == [("morning", 8), ("breakfast", 8)]


def test_a_first_schedule_expects_nothing_of_the_past():
    plan = Schedule().changed(windows(), at("12:00"))
    assert opening_hours(plan, 0, 1) == [("evening", 20)]


def test_a_pause_cannot_cover_the_past_and_resuming_keeps_what_it_covered():
    plan = schedule().paused(at("12:00"), start=at("06:00")).resumed(at("12:00", 3))
    moments = at("09:00"), at("09:00", 2), at("13:00", 3)
    assert [plan.is_paused(moment) for moment in moments] == [False, True, False]
    with pytest.raises(InputError, match="later end"):
        plan.paused(at("12:00", 4), end=at("11:00", 4))
