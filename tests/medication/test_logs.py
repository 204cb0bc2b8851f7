from datetime import UTC

from homeadl.events import Event
from homeadl.events.sensors import describe_sensor
from homeadl.events.times import DAY, HOUR
from homeadl.medication.logs import track_log
from tests.medication.scenes import BOX, HALL, at, statuses, stirring, windows


def test_nothing_is_missed_before_a_log_begins_or_after_it_ends():
    report = track_log(windows(), UTC, stirring(at("10:00"), at("10:00", 2)), [])
    assert statuses(report) == ["unknown", "missed", "overdue", "upcoming"]


def test_an_outage_is_unknown_although_a_thermometer_reports():
    thermometer = describe_sensor("T001", "21")
    events = stirring(at("00:00"), at("01:00", 2)) + stirring(at("01:00", 3), at("23:00", 3))
    events += stirring(at("00:00"), at("23:00", 3), thermometer)
    report = track_log(windows("morning=08:00-09:00"), UTC, events, [])
    assert statuses(report) == ["missed", "unknown", "missed"]


def test_closing_the_box_late_is_no_second_dose():
    box = [Event(at("08:10"), BOX, "OPEN"), Event(at("08:50"), BOX, "CLOSE")]
    report = track_log(windows(box=True), UTC, stirring(at("00:00"), at("13:00")) + box, [])
    assert statuses(report) == ["taken", "upcoming"]


def test_a_first_opening_after_midnight_brings_in_the_dose_of_the_day_before():
    events = [*stirring(at("00:00"), at("13:00")), Event(at("00:20"), BOX, "OPEN")]
    report = track_log(windows("night=23:00-01:00", box=True), UTC, events, [])
    assert [(dose.slot.day.day, dose.status) for dose in report.doses] == [
        (3, "taken"),
        (4, "upcoming"),
    ]


def test_wrongly_dated_events_add_no_days():
    events = stirring(at("00:00"), at("23:00"))
    strays = [Event(HOUR, HALL, "ON"), Event(at("08:00") + 365 * DAY, HALL, "ON")]
    assert track_log(windows(), UTC, events + strays, []) == track_log(windows(), UTC, events, [])
