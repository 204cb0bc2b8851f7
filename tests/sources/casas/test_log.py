import bz2
import gzip
import lzma
from collections import Counter
from datetime import UTC, date, timedelta
from itertools import pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from homeadl.errors import InputError
from homeadl.events.times import HOUR
from homeadl.simulator import simulate
from homeadl.sources.casas import format_line, read_log

BERLIN = ZoneInfo("Europe/Berlin")
KYOTO = Path(__file__).parents[4] / "shared/data/formats/kyoto_begin_end.txt.xz"
ROWS = [
    ["2024-03-05", "07:10:02.5", "Kitchen", "Stove", "ON", "Cook"],
    ["2024-03-05", "19:10:03", "Kitchen", "Stove", "OFF", "Cook"],
    ["2024-03-14", "00:00:00.14962", "Hall", "Warmth", "21.5", "Other_Activity"],
]


def saved(separator=" ", rows=ROWS):
    return "".join(separator.join(row) + "\n" for row in rows)


def dated(spelling):
    return saved(";", [[format(date.fromisoformat(day), spelling), *rest] for day, *rest in ROWS])


CLEAN = saved()
VARIANTS = {
    "crlf and a byte-order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": saved("\t"),
    "bars": saved(" | "),
    "spaced commas": saved(", "),
    "decimal commas": saved(";").replace(".", ","),
    "all quoted": saved(",", [[f'"{cell}"' for cell in row] for row in ROWS]),
    "empty rows and remarks": "sep=,\n# kitchen\n\n" + saved(",").replace("\n", ",\n,,,,,\n"),
    "letter case": CLEAN.replace("Kitchen Stove OFF Cook", "kitchen STOVE off cook"),
    "title and header": "My flat\n\nDate;Time;Room;Sensor;Value;Activity\n" + saved(";"),
    "spaced header": "date time room sensor value label\n" + CLEAN,
    "column order": "Label,Note,State,Sensor ID,Room,Time,Date\n"
    + saved(",", [[row[5], "x", *row[4::-1]] for row in ROWS]),
    "day first": dated("%d/%m/%Y"),
    "month first": dated("%m/%d/%y"),
    "dots": dated("%d.%m.%Y"),
    "month names": dated("%d %b %Y"),
    "twelve hours": CLEAN.replace("19:10:03", "7:10:03 PM"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, variant):
    log = read(VARIANTS[variant])
    assert log.events == read(CLEAN).events
    assert (len(log.events), log.summary()) == (3, "")


def test_a_room_is_one_room_whatever_its_case_and_however_its_accent_is_stored(read):
    names = ["K\u00fcche Stove", "Ku\u0308che Stove", "K\u00dcCHE Sink"]
    sensors = {e.sensor for e in read("".join(f"2024-03-05 07:10 {n} ON\n" for n in names)).events}
    assert [sensor.room for sensor in sensors] == ["K\u00fcche"] * 2


def test_a_marker_survives_a_spreadsheet_saved_with_tabs(read):
    log = read('2024-03-05\t07:10:02\tKitchen\tON\t"Cook=""begin"""\n')
    assert [event.label for event in log.events] == ["Cook"]


def test_a_fraction_without_its_trailing_zero(read):
    assert read(CLEAN).events[2].time % 1_000_000 == 149_620


def test_dates_that_read_both_ways_are_refused(read):
    with pytest.raises(InputError, match=r"log\.txt.*05/03/2024 could be day/month or month/day"):
        read("05/03/2024 07:10 M01 ON\n06/03/2024 07:10 M01 ON\n")


def test_bad_lines_are_counted_and_named(read):
    log = read(CLEAN * 5 + "2024-03-14 00:00:01 M009 ONc\n" + "\0" * 4096 + "\n" + "x\n" * 10)
    assert [number for number, _ in log.skipped] == list(range(16, 28))
    assert "skipped 12 unreadable lines\n  line 16: no sensor and value" in log.summary()
    assert log.summary().endswith("and 2 more")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no events"),
        (CLEAN + "Dear diary\n" * 4, r"mostly unreadable.*line \d: no date and time"),
        ("2024-03-05 07:10 Hall 1\n2024-03-05 07:11 Hall 0\n", "write 1 and 0 as ON and OFF"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (lzma.compress(CLEAN.encode())[:-20], "cannot be unpacked"),
        (gzip.compress(CLEAN.encode())[:12] + b"damage" * 20, "cannot be unpacked"),
        (gzip.compress(b"x" * 2_000_000), "a line is over 1,000,000"),
    ],
    ids=["empty", "prose", "ones and zeros", "utf-16", "cut short", "damaged", "endless line"],
)
def test_an_unreadable_file_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_order_is_kept_and_identical_lines_are_numbered(read):
    events = read(saved(rows=[ROWS[1], ROWS[1], ROWS[0], ROWS[1]])).events
    assert [(event.value, event.repeat) for event in events] == [
        ("OFF", 0),
        ("OFF", 1),
        ("ON", 0),
        ("OFF", 2),
    ]


def test_the_repeated_hour_is_told_by_the_order_of_lines(read):
    faces = ["01:50", "02:10", "02:09", "02:50", "02:05", "02:55", "03:05"]
    events = read("".join(f"2024-10-27 {face}:00 M01 ON\n" for face in faces), BERLIN).events
    steps = [(later.time - event.time) // 60_000_000 for event, later in pairwise(events)]
    assert steps == [20, -1, 41, 15, 50, 10]


@pytest.mark.parametrize("start", [date(2024, 3, 31), date(2024, 10, 27)])
def test_a_log_written_over_a_change_of_the_clocks_reads_back(read, start):
    events = simulate(1, start=start, zone=BERLIN)
    assert read("\n".join(format_line(event, BERLIN) for event in events), BERLIN).events == events


def test_a_log_without_offsets_is_its_own_wall_clock(read):
    log = read("2024-10-27 01:50:00 M01 ON\n2024-10-27 02:50:00+02:00 M01 OFF\n")
    assert (log.zone, log.events[1].time - log.events[0].time) == (UTC, HOUR)


def test_a_log_from_elsewhere_keeps_its_offset(read):
    log = read("2024-03-05T07:10:02-09:17 M01 ON\n")
    assert log.zone.utcoffset(None) == -timedelta(hours=9, minutes=17)


def test_a_sensor_map_gives_rooms_to_bare_ids(read, tmp_path):
    (tmp_path / "map").write_text("Map of the flat\nM014 Kitchen Stove\nM015\tIgnore\tIgnore\n")
    lines = "".join(f"2024-03-05 07:10:02 M01{n} ON\n" for n in (4, 5, 6))
    sensors = [event.sensor for event in read(lines, sensor_map=tmp_path / "map").events]
    assert [(sensor.name, sensor.room) for sensor in sensors] == [
        ("Kitchen/Stove-M014", "Kitchen"),
        ("M015", ""),
        ("M016", ""),
    ]


def test_a_broken_sensor_map_names_its_line(read, tmp_path):
    (tmp_path / "map").write_text("M014 Kitchen Stove\nM015\n")
    with pytest.raises(InputError, match="line 2"):
        read(CLEAN, sensor_map=tmp_path / "map")


@pytest.mark.skipif(not KYOTO.exists(), reason="needs CASAS's Kyoto log")
def test_a_real_log_of_spans_loads_whole():
    log = read_log(KYOTO)
    assert (len(log.events), log.skipped) == (6425, [])
    assert len(Counter(event.label for event in log.events)) == 5
