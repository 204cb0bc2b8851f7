from datetime import UTC

import pytest

from homeadl.events import Episode, Event, Gap, GapCause
from homeadl.events.sensors import describe_sensor
from homeadl.events.times import SECOND
from homeadl.medication.doubts import Doubts
from homeadl.medication.logs import HeardInLog, track_log
from tests.medication.scenes import (
    BED,
    BOX,
    HALL,
    at,
    opened,
    schedule,
    statuses,
    stirring,
    tracked,
    windows,
)

NOW = at("23:00", 2)
STOVE = describe_sensor("Stove", "ON", "Kitchen")


YESTERDAY = Episode("Medicine", at("08:00", 0), at("08:01", 0), "Kitchen")


def doubt(*, silent=None, last=HALL, episodes=(YESTERDAY,), gaps=(), box=False, evidence=None):
    """The doubt about a dose from 08:00 to 10:00 on the first day."""
    start, end = silent or (at("00:00"), at("00:00"))
    events = stirring(at("00:00", 0), start, last, 10) + stirring(end, NOW, STOVE, 10)
    evidence = [opened(at("08:00", 0))] if evidence is None else evidence
    (dose,) = tracked(schedule("morning=08:00-10:00", box=box), NOW).doses
    return Doubts(NOW, HeardInLog(events), episodes, evidence, gaps).about(dose.slot)


def test_working_sensors_leave_no_doubt():
    assert doubt() == doubt(box=True) == ""


@pytest.mark.parametrize(
    ("start", "end", "last", "blind"),
    [
        (at("07:00"), at("11:00"), HALL, True),
        (at("06:00"), at("09:00"), HALL, True),
        (at("09:40"), at("15:00"), HALL, True),
        (at("02:00"), at("08:30"), HALL, False),
        (at("08:10"), at("09:50"), HALL, False),
        (at("02:00"), at("09:30"), BED, False),
        (at("02:00"), at("10:30"), BED, True),
        (at("11:00"), at("12:00", 2), BED, True),
        (at("13:10"), at("12:00", 2), HALL, False),
    ],
)
def test_a_silence_blinds_unless_it_is_short_or_sleep(start, end, last, blind):
    assert doubt(silent=(start, end), last=last, episodes=[]) == "no sensor was heard" * blind


@pytest.mark.parametrize(
    ("start", "end", "out"),
    [("07:00", "09:00", True), ("09:50", "11:00", True), ("09:55", "10:05", False)],
)
def test_an_outing_blinds_unless_it_is_brief(start, end, out):
    assert doubt(episodes=[Episode("Away", at(start), at(end))]) == "the resident was out" * out


def test_a_gap_blinds_anywhere_in_reach_but_a_quick_restart_does_not():
    assert "not running" in doubt(gaps=[Gap(GapCause.DAEMON, at("12:00"), at("12:02"))])
    assert "broker" in doubt(gaps=[Gap(GapCause.BROKER, at("06:00"))])
    assert not doubt(gaps=[Gap(GapCause.DAEMON, at("08:30"), at("08:30") + 5 * SECOND)])
    assert not doubt(gaps=[Gap(GapCause.DAEMON, at("13:00"), at("14:00"))])


@pytest.mark.parametrize(
    ("sensor", "box", "blind"),
    [(BOX, True, True), (STOVE, True, False), (STOVE, False, True), (HALL, False, False)],
)
def test_only_the_sensors_that_matter_blind(sensor, box, blind):
    gap = Gap(GapCause.SENSOR, at("00:00"), None, sensor.name)
    assert doubt(gaps=[gap], box=box) == f"{sensor.name} was not heard" * blind


def test_every_room_matters_until_the_medicine_has_been_seen():
    assert doubt(gaps=[Gap(GapCause.SENSOR, at("00:00"), None, HALL.name)], episodes=[])


def test_silence_in_the_room_of_the_medicine_blinds_although_other_rooms_are_heard():
    assert "usually taken (Kitchen)" in doubt(silent=(at("14:00"), at("14:10")))
    assert not doubt(silent=(at("14:00"), at("14:10")), box=True)


def test_a_refill_in_the_window_may_have_been_the_dose_too():
    assert "something else" in doubt(box=True, evidence=[opened(at("08:30"), dismissed=True)])


def test_a_pill_box_that_falls_silent_is_soon_doubted():
    events = [*stirring(at("00:00"), at("23:00", 5)), Event(at("08:30"), BOX, "OPEN")]
    report = track_log(windows("morning=08:00-09:00", box=True), UTC, events, [])
    assert statuses(report) == ["taken", "missed", "missed", "unknown", "unknown"]
