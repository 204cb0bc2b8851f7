"""Short ways to say when things happened. Day 1 is Monday, 4 March 2024."""

from datetime import UTC, date, datetime, timedelta

from homeadl.events import Event
from homeadl.events.sensors import describe_sensor
from homeadl.events.times import MINUTE, from_datetime
from homeadl.medication import Evidence, Schedule, Source, parse_clock, track
from homeadl.medication.windows import read_windows

BOX = describe_sensor("PillBox", "OPEN", "Kitchen")
HALL = describe_sensor("Ceiling", "ON", "Hall")
BED = describe_sensor("Bed", "ON", "Bedroom")
TWICE_A_DAY = ("morning=08:00-09:00", "evening=20:00-21:00")


def day(number):
    return date(2024, 3, 3) + timedelta(number)


def at(clock, number=1, zone=UTC):
    return from_datetime(datetime.combine(day(number), parse_clock(clock), zone))


def windows(*doses, box=False):
    return read_windows(doses or TWICE_A_DAY, [BOX.name] * box)


def schedule(*doses, box=False):
    return Schedule().changed(windows(*doses, box=box), 0)


def opened(time, sensor=BOX.name, **more):
    return Evidence(Source.PILLBOX, time, time, sensor, **more)


def confirmed(time, dose="", **more):
    return Evidence(Source.CONFIRMED, time, time, dose=dose, made=time, **more)


def guessed(time, minutes=1):
    return Evidence(Source.INFERRED, time, time + minutes * MINUTE, "Kitchen")


def stirring(start, end, sensor=HALL, every=20):
    """Someone moving about."""
    return [Event(time, sensor, "ON") for time in range(start, end + 1, every * MINUTE)]


def tracked(plan, now, *evidence, days=(1, 1), zone=UTC, doubt="", **more):
    return track(plan, zone, (day(days[0]), day(days[1])), now, evidence, lambda _: doubt, **more)


def statuses(report):
    return [dose.status for dose in report.doses]
