"""The commands that work on a data folder."""

import subprocess
from datetime import UTC, date
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import pytest
from click.testing import CliRunner

from homeadl.cli import main
from homeadl.events import Span
from homeadl.events.times import DAY, HOUR
from homeadl.home.erasing import expire_events
from homeadl.home.timeline import read_timeline, refresh_timeline
from homeadl.simulator import simulate
from homeadl.sources.casas import format_line
from homeadl.store import Store
from homeadl.store.backups import list_backups
from homeadl.store.corrections import add_correction, read_corrections
from tests.daemon.stream import day, stored
from tests.rig import HOMEADL, free_port

MIDNIGHT = day()[0].time // DAY * DAY


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def run(home):
    def invoke(*args, code=0):
        result = CliRunner().invoke(main, [*map(str, args), "--data-dir", str(home)])
        assert result.exit_code == code, result.output
        return result.output

    return invoke


@pytest.fixture
def load(run, tmp_path):
    def import_text(text, zone="UTC"):
        (tmp_path / "log.txt").write_text(text)
        return run("import", tmp_path / "log.txt", "--timezone", zone)

    return import_text


def text_of(events, zone=UTC):
    return "".join(format_line(event, zone) + "\n" for event in events)


def test_export_gives_back_what_was_imported_even_across_the_repeated_hour(run, load, home):
    berlin = ZoneInfo("Europe/Berlin")
    events = simulate(2, start=date(2024, 10, 26), zone=berlin, pace=0.3)
    assert f"Added {len(events):,} events" in load(text_of(events, berlin), berlin.key)
    assert stored(home) == events
    assert "Added 0 events" in load(run("export"), berlin.key)


def test_a_correction_outranks_a_logs_label_and_outlives_a_second_import(run, load, home):
    text = "2024-03-04 07:00:00 Kitchen Stove ON Cook\n2024-03-04 09:00:00 Kitchen Stove OFF Cook\n"
    load(text)
    with Store(home) as store, store.writing() as db:
        add_correction(db, Span("Make jam", MIDNIGHT, MIDNIGHT + 8 * HOUR), 0)
    load(text)
    assert [line.split()[5] for line in run("export").splitlines()] == ["Make_jam", "Cook"]


def test_a_swapped_sensor_keeps_its_history_and_a_given_room_survives_an_export(run, load, home):
    load("2024-03-04 07:00:00 M001 ON\n2024-03-05 07:00:00 M002 ON\n2024-03-05 08:00:00 M003 ON\n")
    run("sensors", "replace", "M001", "M002")
    run("sensors", "set", "M002", "--room", "Salle de bain")
    run("sensors", "forget", "M003", "--yes")
    load("2024-03-06 07:00:00 M002 ON\n")
    assert [(e.sensor.name, e.sensor.room_kind) for e in stored(home)] == [("M001", "bathroom")] * 3
    assert "Added 0 events" in load(run("export"))
    assert "Salle_de_bain" in run("sensors")
    assert "no sensor is called 'M009'" in run("sensors", "ignore", "M009", code=1)


def test_restore_brings_back_a_backup_and_sets_the_rest_aside(run, load, home, tmp_path):
    load(text_of(day()))
    run("backup", tmp_path / "safe.zip")
    load(text_of(day(1)))
    (tmp_path / "torn.zip").write_bytes((tmp_path / "safe.zip").read_bytes()[:-300])
    assert "not a whole homeadl backup" in run("restore", tmp_path / "torn.zip", code=1)
    assert stored(home) == day() + day(1)
    run("restore", tmp_path / "safe.zip")
    assert stored(home) == day()
    assert stored(next((home / "set-aside").iterdir())) == day() + day(1)


def test_erase_leaves_no_trace_in_the_database_or_its_backups(run, load, home):
    load(text_of(day()) + "2024-03-04 12:30:00 Bedroom Bed ON Top_Secret\n")
    noon = MIDNIGHT + 12 * HOUR
    with Store(home) as store:
        refresh_timeline(store)
        with store.writing() as db:
            add_correction(db, Span("Read", noon - HOUR, noon + 3 * HOUR), 0)
        run("backup")
        run("erase", "2024-03-04 12:00", "2024-03-04 14:00", "--yes")
        refresh_timeline(store)
        with store.reading() as db:
            assert not read_timeline(db, noon, noon + 2 * HOUR)
            assert len(read_corrections(db)) == 2
        (backup,) = list_backups(store.folder)
        assert b"Top_Secret" not in ZipFile(backup).read("homeadl.db")
    assert not any(b"Top_Secret" in file.read_bytes() for file in home.glob("homeadl.db*"))
    kept = [e.time for e in day() if not noon <= e.time < noon + 2 * HOUR]
    assert [event.time for event in stored(home)] == kept


def test_retention_spares_what_people_labelled_and_the_timeline(load, home):
    load(text_of(day() + day(2) + day(4)))
    with Store(home) as store:
        refresh_timeline(store)
        with store.writing() as db:
            add_correction(db, Span("Read", day(2)[-1].time, day(2)[-1].time + 1), 0)
        expire_events(store, MIDNIGHT + 4 * DAY)
        with store.reading() as db:
            assert read_timeline(db, MIDNIGHT, MIDNIGHT + DAY)
    assert [event.time for event in stored(home)] == [event.time for event in day(2) + day(4)]


def test_errors_are_one_line(run):
    assert run("export", code=1).endswith("holds no homeadl database; check --data-dir\n")
    assert run("run", "--clock", "sun", code=2).count("\n") == 1


def test_the_demo_shows_labels_and_stops_cleanly():
    command = [*HOMEADL, "demo", "--web", f"127.0.0.1:{free_port()}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            lines = [demo.stdout.readline() for _ in range(5)]
        finally:
            demo.terminate()
        assert demo.wait(30) == 0
    assert lines[-1].endswith("%)\n")
