from datetime import UTC

import pytest
from msgspec.structs import replace

from homeadl.medication import Schedule
from homeadl.medication.tracker import HeldOut
from homeadl.medication.windows import read_windows
from homeadl.medication.wording import describe
from tests.medication.scenes import (
    at,
    confirmed,
    guessed,
    opened,
    schedule,
    statuses,
    tracked,
    windows,
)

PLAIN, BOXED = schedule("morning=08:00-09:00"), schedule("morning=08:00-09:00", box=True)
KEY, LATER = "2024-03-04/morning", at("18:00")


@pytest.mark.parametrize(
    ("now", "seen", "blind"),
    [
        ("07:59", "upcoming", "upcoming"),
        ("08:00", "due", "due"),
        ("09:00", "overdue", "unknown"),
        ("11:59", "overdue", "unknown"),
        ("12:00", "missed", "unknown"),
    ],
)
def test_without_evidence_the_clock_decides(now, seen, blind):
    assert statuses(tracked(BOXED, at(now))) == [seen]
    assert statuses(tracked(BOXED, at(now), doubt="out")) == [blind]


@pytest.mark.parametrize(
    ("evidence", "status"),
    [
        ([opened(at("08:00"))], "taken"),
        ([opened(at("09:00"))], "taken"),
        ([opened(at("05:00"))], "early"),
        ([opened(at("12:00"))], "late"),
        ([opened(at("04:59"))], "missed"),
        ([opened(at("12:01"))], "missed"),
        ([opened(at("08:10")), opened(at("08:25"))], "taken"),
        ([opened(at("08:10")), opened(at("08:26"))], "repeated"),
        ([opened(at("08:10")), confirmed(at("08:20"))], "taken"),
        ([opened(at("08:10")), confirmed(at("10:00"))], "repeated"),
        ([opened(at("08:10")), confirmed(at("10:00"), KEY)], "taken"),
        ([confirmed(at("08:10"), KEY), opened(at("10:00"))], "repeated"),
        ([opened(at("10:00")), confirmed(at("09:00"), KEY, timed=False)], "late"),
        ([opened(at("08:10")), opened(at("10:00"), dismissed=True)], "taken"),
        ([opened(at("08:10"), dismissed=True), opened(at("08:20"))], "missed"),
        ([confirmed(at("08:10"), dismissed=True)], "missed"),
        ([guessed(at("08:10"))], "probable"),
        ([guessed(at("08:10")), guessed(at("10:00"))], "probable"),
        ([guessed(at("07:55")), opened(at("08:05"))], "taken"),
        ([opened(at("08:10")), guessed(at("08:20")), opened(at("08:30"))], "repeated"),
    ],
)
def test_evidence_decides(evidence, status):
    report = tracked(BOXED, LATER, *evidence)
    assert statuses(report) == [status]
    assert "take it" not in describe(report.doses[0], UTC).lower()


def test_missed_without_a_pill_box_says_that_it_may_be_wrong():
    plain, boxed = (describe(tracked(plan, LATER).doses[0], UTC) for plan in (PLAIN, BOXED))
    assert "may still have been taken" in plain
    assert "may still have been taken" not in boxed


def test_evidence_past_midnight_belongs_to_the_day_before():
    report = tracked(schedule("night=22:00-23:30"), at("06:00", 2), confirmed(at("01:00", 2)))
    assert [(dose.slot.day.day, dose.status) for dose in report.doses] == [(4, "late")]


def test_evidence_far_from_every_window_is_unscheduled():
    assert [i.time for i in tracked(BOXED, LATER, opened(at("15:00"))).unscheduled] == [at("15:00")]


def test_one_intake_on_the_border_confirms_one_dose():
    plan = schedule("a=08:00-09:00", "b=12:00-13:00", box=True)
    report = tracked(plan, LATER, opened(at("10:25")), confirmed(at("10:35")))
    assert statuses(report) == ["late", "missed"]


def test_a_pill_box_confirms_only_its_own_dose():
    own = read_windows(["a=08:00-09:00", "b=09:00-10:00"], ["a=red", "b=blue"])
    plan, red = Schedule().changed(own, 0), opened(at("09:30"), "red")
    assert statuses(tracked(plan, LATER, red)) == ["late", "missed"]
    assert statuses(tracked(plan, LATER, red, opened(at("09:31"), "blue"))) == ["late", "taken"]


def test_the_opening_for_a_paused_dose_does_not_pass_to_the_next():
    plan = schedule("a=08:00-09:00", "b=11:00-12:00", box=True).paused(at("00:00"), end=at("10:00"))
    report = tracked(plan, LATER, opened(at("08:30")))
    assert (statuses(report), len(report.unscheduled)) == (["missed"], 1)


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (["morning=20:00-21:00"], ["early"]),
        (["breakfast=08:00-10:00"], ["taken"]),
        (["noon=11:00-12:00"], ["missed"]),
    ],
)
def test_evidence_follows_its_own_dose_through_a_change_of_schedule(new, expected):
    plan = BOXED.changed(windows(*new, box=True), at("08:30"))
    assert statuses(tracked(plan, LATER, opened(at("08:10")))) == expected
    assert statuses(tracked(plan, LATER, confirmed(at("08:10"), KEY))) == expected


def test_two_guesses_are_possibly_repeated_unless_the_pill_box_counted_one():
    twice = guessed(at("08:10")), guessed(at("10:00"))
    assert tracked(PLAIN, LATER, *twice).doses[0].possibly_repeated
    assert not tracked(PLAIN, LATER, twice[0], guessed(at("08:20"))).doses[0].possibly_repeated
    assert not tracked(BOXED, LATER, *twice, opened(at("08:10"))).doses[0].possibly_repeated


@pytest.mark.parametrize(
    ("plan", "trusting", "held_out", "reminds"),
    [
        (PLAIN, True, HeldOut(20, 18), False),
        (PLAIN, False, HeldOut(100, 100), True),
        (PLAIN, True, HeldOut(19, 19), True),
        (PLAIN, True, HeldOut(100, 89), True),
        (PLAIN, True, None, True),
        (BOXED, True, HeldOut(100, 100), True),
    ],
)
def test_a_guess_silences_only_when_asked_and_earned(plan, trusting, held_out, reminds):
    plan = replace(plan, trusted_from=0 if trusting else None)
    (dose,) = tracked(plan, at("09:00"), guessed(at("08:10")), held_out=held_out).doses
    assert (dose.status, dose.needs_check, dose.confirmed) == ("probable", reminds, False)


def test_adherence_counts_only_direct_evidence_and_only_doses_that_are_over():
    evidence = opened(at("08:10")), guessed(at("08:10", 2)), opened(at("10:00", 3))
    (week,) = tracked(BOXED, at("08:30", 5), *evidence, days=(1, 7)).weeks()
    assert (week.confirmed, week.doses, week.share) == (2, 4, 0.5)
