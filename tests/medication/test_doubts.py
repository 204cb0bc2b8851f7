from datetime import UTC

import pytest

from homeadl.events import Episode, Event, Gap, GapCause
from homeadl.events.sensors import describe_sensor
from homeadl.events.times import SECOND
from homeadl.medication.doubts import Doubts
from homeadl.medication.logs import track_log
from tests.medication.scenes import (
    BED,
    BOX,
    HALL,
    at,
    guessed,
    opened,
    schedule,
    statuses,
    stirring,
    tracked,
    windows,
)

NOW = at("23:00", 2)
STOVE = describe_sensor("Stove", "ON", "Kitchen")


def doubt(*, silent=None, last=HALL, episodes=(), gaps=(), box=False, evidence=None):
    """The doubt about a dose from 08:00 to 10:00 on the first day."""
    events = stirring(at("00:00", 0), NOW, every=10)
    if silent:
        events = stirring(at("00:00", 0), silent[0], last, 10) + stirring(silent[1], NOW, every=10)
    if evidence is None:
        evidence = [opened(at("08:00", 0)), guessed(at("08:00", 0))]
    signs = [(event.time, event.sensor) for event in events]
    sensors = {sensor.name: sensor for sensor in (BOX, HALL, STOVE)}
    (dose,) = tracked(schedule("morning=08:00-10:00", box=box), NOW).doses
    return Doubts(NOW, signs, episodes, evidence, gaps, sensors).about(dose.slot)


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
    assert doubt(silent=(start, end), last=last) == "no sensor was heard" * blind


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
    assert doubt(gaps=[Gap(GapCause.SENSOR, at("00:00"), None, HALL.name)], evidence=[])


def test_a_pill_box_that_falls_silent_is_soon_doubted():
    events = [*stirring(at("00:00"), at("23:00", 5)), Event(at("08:30"), BOX, "OPEN")]
    report = track_log(windows("morning=08:00-09:00", box=True), UTC, events, [])
    assert statuses(report) == ["taken", "missed", "missed", "unknown", "unknown"]
