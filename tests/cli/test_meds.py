import csv
from datetime import UTC

import pytest
from click.testing import CliRunner

from homeadl.cli import main
from homeadl.events import Event
from homeadl.sources.casas import format_line
from tests.medication.scenes import BOX, at, stirring

DOSES = ("--dose", "morning=08:00-09:00", "--dose", "night=23:00-01:00")
OPENINGS = [("08:10", 1), ("00:30", 2), ("07:00", 2), ("02:00", 3), ("08:10", 3), ("10:00", 3)]
EXPECTED = [
    ["date", "dose", "status", "time"],
    ["2024-03-04", "morning", "taken", "2024-03-04 08:10:00.000000"],
    ["2024-03-04", "night", "taken", "2024-03-05 00:30:00.000000"],
    ["2024-03-05", "morning", "early", "2024-03-05 07:00:00.000000"],
    ["2024-03-05", "night", "late", "2024-03-06 02:00:00.000000"],
    ["2024-03-06", "morning", "repeated", "2024-03-06 08:10:00.000000"],
    ["2024-03-06", "night", "missed", ""],
    ["2024-03-07", "morning", "due", ""],
    ["2024-03-07", "night", "upcoming", ""],
]


def run(*args, fails=False):
    result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def rows(file):
    return list(csv.reader(file.read_text().splitlines()))


@pytest.fixture
def log(tmp_path):
    events = stirring(at("00:00"), at("08:20", 4)) + [Event(at(*o), BOX, "OPEN") for o in OPENINGS]
    events.sort(key=lambda event: event.time)
    file = tmp_path / "home.txt"
    file.write_text("".join(f"{format_line(event, UTC)}\n" for event in events))
    return file


@pytest.fixture
def meds(tmp_path, monkeypatch):
    """Runs ``homeadl meds`` on a home whose clock stands at 08:20 on the fourth day."""
    monkeypatch.setattr("homeadl.cli.meds_home.wall_clock", lambda: at("08:20", 4))
    monkeypatch.setenv("HOMEADL_TIMEZONE", "UTC")
    return lambda *args, **more: run("meds", "--data-dir", tmp_path / "home", *args, **more)


@pytest.mark.parametrize("zone", [(), ("--timezone", "Asia/Tokyo")])
def test_a_log_gives_one_row_a_dose(log, tmp_path, zone):
    run("meds", log, *DOSES, "--pillbox", "PillBox", *zone, "--out", tmp_path / "out.csv")
    assert rows(tmp_path / "out.csv") == EXPECTED


def test_the_database_gives_what_the_log_gives(log, tmp_path, meds):
    run("import", log, "--data-dir", tmp_path / "home")
    meds(*DOSES, "--pillbox", "PillBox", "--out", tmp_path / "trial.csv")
    assert rows(tmp_path / "trial.csv") == EXPECTED
    meds("set", *DOSES[1::2], "--pillbox", "PillBox", "--since", "2024-03-04")
    meds("--from", "2024-03-04", "--out", tmp_path / "out.csv")
    assert rows(tmp_path / "out.csv") == EXPECTED
    assert "5/6 (83%)" in meds("--from", "2024-03-04")
    assert "2024-03-06 morning: taken" in meds("refill", "morning", "--date", "2024-03-06")
    night = "night", "--date", "2024-03-06"
    assert "taken. Confirmed at 00:15" in meds("confirm", *night, "--at", "0:15")
    assert "night: missed" in meds("undo")
    assert "still to come" in meds("confirm", "morning", "--at", "08:50", fails=True)
    assert "morning: taken. Confirmed at 08:20" in meds("confirm")


def test_the_schedule_is_set_paused_and_ended(meds):
    assert "no homeadl database" in meds(fails=True)
    assert "No one sensor is called 'box'" in meds(
        "set", "a=10:00-11:00@mon-fri", "--pillbox", "box"
    )
    assert "box" in meds("set", "b=10:00-11:00")
    assert "box" not in meds("set", "b=10:00-11:00", "--no-pillbox").partition("\n")[2]
    assert "until 2024-03-11 00:00" in meds("pause", "--to", "2024-03-10")
    assert "No dose was scheduled" in meds()
    assert "Paused" not in meds("resume")
    assert "upcoming" in meds()
    assert "silences nothing yet" in meds("trust")
    meds("stop")
    assert "No doses are scheduled" in meds("schedule")


def test_a_suggestion_can_be_pasted(log):
    assert "homeadl meds set morning=07:00-08:15" in run(
        "meds", "suggest", log, "--pillbox", "PillBox"
    )


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ((), "name each dose"),
        (("--dose", "morning=8-9"), "no time of day"),
        ((*DOSES, "--pillbox", "PilBox"), "closest are Kitchen/PillBox"),
        ((*DOSES, "--to", "9999-12-31"), "too far"),
        ((*DOSES, "--timezone", "Mars"), "no IANA zone"),
    ],
)
def test_a_mistake_gets_one_line(log, args, cause):
    (line,) = run("meds", log, *args, fails=True).strip().splitlines()
    assert cause in line
