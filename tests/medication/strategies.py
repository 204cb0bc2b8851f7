"""Random homes: four days round a change of the clocks, with a schedule and evidence."""

from datetime import date, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from hypothesis import strategies as st

from homeadl.events.times import MINUTE, day_bounds
from homeadl.medication import Schedule, Window
from tests.medication.scenes import BOX, confirmed, guessed, opened

DAYS = 4
PLACES = [
    ("UTC", date(2024, 3, 4)),
    ("Europe/Berlin", date(2024, 3, 30)),
    ("Europe/Berlin", date(2024, 10, 26)),
    ("America/Santiago", date(2024, 9, 7)),  # skips midnight
    ("America/Havana", date(2024, 11, 2)),  # repeats midnight
    ("Australia/Lord_Howe", date(2024, 4, 6)),  # changes by half an hour
    ("Pacific/Kiritimati", date(2024, 12, 30)),
]


class Home(NamedTuple):
    zone: ZoneInfo
    days: tuple[date, date]
    start: int
    schedule: Schedule
    evidence: list
    now: int


@st.composite
def windows(draw):
    count = draw(st.integers(1, 3))
    quarters = st.lists(st.integers(0, 95), min_size=2 * count, max_size=2 * count, unique=True)
    edges = sorted(draw(quarters))
    if edges[0] + 96 - edges[-1] <= 48 and draw(st.booleans()):
        edges = edges[1:] + edges[:1]  # the last window crosses midnight
    faces = [time(*divmod(15 * edge, 60)) for edge in edges]
    weekdays = st.just(range(7)) | st.sets(st.integers(0, 6), min_size=1)
    boxes = st.sampled_from([(), (BOX.name,)])
    return [
        Window(f"dose {n}", *faces[2 * n : 2 * n + 2], tuple(sorted(draw(weekdays))), draw(boxes))
        for n in range(count)
    ]


@st.composite
def homes(draw, kinds=(opened, confirmed, guessed)):
    name, first = draw(st.sampled_from(PLACES))
    zone = ZoneInfo(name)
    start = day_bounds(first, zone)[0]
    moments = st.integers(1, (DAYS * 24 - 2) * 12).map(lambda n: start + n * 5 * MINUTE)
    bursts = st.sets(st.sampled_from([0, 10, 15, 20, 90]), min_size=1, max_size=3)
    evidence = [
        draw(st.sampled_from(kinds))(moment + after * MINUTE)
        for moment in draw(st.lists(moments, max_size=12))
        for after in draw(bursts)
    ]
    schedule = Schedule().changed(draw(windows()), start)
    now = draw(moments | st.just(start + DAYS * 24 * 60 * MINUTE))
    return Home(zone, (first, first + timedelta(DAYS - 1)), start, schedule, evidence, now)
