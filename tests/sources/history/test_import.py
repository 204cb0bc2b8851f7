import sqlite3
from contextlib import closing, suppress
from datetime import UTC

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from homeadl.cli import main
from homeadl.errors import InputError
from homeadl.events.times import SECOND, iso
from homeadl.home.history import import_history
from homeadl.sources.history.records import relive
from homeadl.sources.history.table import read_table
from homeadl.sources.home_assistant.entities import sensor_of
from homeadl.store.events import read_events
from homeadl.store.facts import ZONE
from tests.daemon.home_assistant.scenes import START, Home, change, snapshot, state
from tests.rig import free_port
from tests.sources.history.stand_in import HOME_ASSISTANT, PIR, TOKEN, serving
from tests.sources.recorded import EVENTS, RECORDINGS, make_recorder, spelled

CSV = RECORDINGS / "history.csv"


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "home")
    yield home
    home.close()


def run(home, *args, **more):
    return CliRunner().invoke(
        main, ["import", *map(str, args), "--data-dir", str(home.settings.data_dir)], **more
    )


def stored(home):
    events = home.read(lambda db: list(read_events(db)))
    return [event for event in spelled(events) if "kettle" not in event[1]]


def export(path, name, *rows):
    lines = (f"{name},{said},{iso(START + round(second * SECOND), UTC)}" for second, said in rows)
    path.write_text("\n".join(["entity_id,state,last_changed", *lines]))
    return str(path)


def test_the_export_and_the_recorder_tell_the_same_and_add_it_once(home, tmp_path):
    assert "Added 9 events; 0 were" in run(home, CSV).output
    assert stored(home) == EVENTS
    gaps = home.gaps
    assert "Added 0 events; 7 were" in run(home, make_recorder(tmp_path / "ha.db")).output
    assert home.sensors["binary_sensor.meds"].sensor.kind == "door"
    assert not [name for name in home.sensors if "homeadl" in name or "guests" in name]
    run(home, tmp_path / "ha.db"), run(home, CSV)
    assert len(home.gaps) == len(set(home.gaps)) > len(gaps)


def test_a_recorder_in_use_is_read_with_its_journal_and_left_alone(home, tmp_path):
    file = tmp_path / "a b?.db"
    with closing(sqlite3.connect(file, isolation_level=None)) as writer:
        writer.executescript("PRAGMA journal_mode=WAL;" + (RECORDINGS / "recorder.sql").read_text())
        writer.execute("BEGIN IMMEDIATE")
        writer.execute("DELETE FROM states")
        (tmp_path / "link.db").symlink_to(file)
        import_history(home.store, str(tmp_path / "link.db"))
        writer.execute("COMMIT")
    assert stored(home) == EVENTS


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeffHistory\r\n\r\n" + text.replace(",", ";").replace("\n", "\r\n;;\r\n"),
        lambda text: text.upper().replace("2027-01-02T", "02.01.2027 ").replace("Z\n", "\n"),
        lambda text: "\n".join([text.split()[0], *reversed(text.split()[1:])]),
        lambda text: "".join(f'"x, y",{line}\n' for line in text.split()),
        lambda text: text + text.split()[0],
    ],
    ids=["spreadsheet", "capitals and dotted dates", "newest first", "another column", "joined"],
)
def test_an_export_as_people_save_it(home, tmp_path, save):
    (tmp_path / "saved.csv").write_text(save(CSV.read_text()))
    run(home, tmp_path / "saved.csv")
    assert stored(home) == EVENTS


def test_what_was_heard_live_without_times_is_not_doubled(home, tmp_path):
    for second, occupied in ((0, False), (13.2, True), (14.2, False), (50.4, True)):
        home.at(second, ("zigbee2mqtt/pir", {"occupancy": occupied}))
    rows = [(0, "off"), (13, "on"), (14, "off"), (30, "on"), (31, "off"), (50, "on")]
    import_history(home.store, export(tmp_path / "h.csv", "binary_sensor.pir_occupancy", *rows))
    assert [second for second, _ in home.events] == [13.2, 14.2, 30, 31, 50.4]


def test_an_unheard_event_just_before_a_heard_one_is_added(home, tmp_path):
    home.at(13, change(PIR, "on", 13, "off"))
    rows = [(0, "off"), (11, "on"), (12, "off"), (13, "on")]
    import_history(home.store, export(tmp_path / "h.csv", PIR, *rows))
    assert home.events == [(11, "ON"), (12, "OFF"), (13, "ON")]


def test_the_blueprints_choice_is_the_default_and_patterns_override_it(home):
    home.at(0, snapshot(state("binary_sensor.meds", "off", 0, device_class="door")))
    run(home, CSV)
    assert list(home.sensors) == ["binary_sensor.meds"]
    assert home.sensors["binary_sensor.meds"].sensor.room == "Kitchen"
    run(home, CSV, "--entity", "light.*")
    assert list(home.sensors) == ["binary_sensor.meds", "light.lamp"]
    assert "--entity ligt.* matches no" in run(home, CSV, "--entity", "ligt.*").output


def test_a_url_brings_areas_labels_and_the_zone(home):
    with serving(HOME_ASSISTANT) as url:
        result = run(home, f"{url}/", input=f"{TOKEN}\n")
    assert TOKEN not in result.output
    assert home.events == [(60, "ON"), (120, "OFF")]
    assert [(k.sensor.name, k.sensor.room_kind) for k in home.sensors.values()] == [
        (PIR, "kitchen")
    ]
    assert home.read(ZONE.get) == "Europe/Madrid"


def test_the_token_does_not_follow_a_redirect(home):
    with serving(HOME_ASSISTANT) as other, serving({"/": f"{other}/api/config"}) as url:
        assert "401" in run(home, url, "--token", TOKEN).output


def test_each_failure_is_one_line_with_the_next_step(home, tmp_path):
    (tmp_path / "cut.csv").write_text(CSV.read_text() + "light.lamp,on")
    (tmp_path / "dates.csv").write_text(CSV.read_text().replace("2027-01-02T", "01/02/2027 "))
    with serving(HOME_ASSISTANT) as url:
        failures = {
            "long-lived access token": run(home, url, "--token", "wrong"),
            "check the address": run(home, f"http://127.0.0.1:{free_port()}", "--token", TOKEN),
            "expected an entity, a state and a time": run(home, tmp_path / "cut.csv"),
            "day/month or month/day": run(home, tmp_path / "dates.csv"),
            "recorder database": run(home, home.store.folder.database),
            "does not exist": run(home, tmp_path / "absent.csv"),
        }
    for advice, result in failures.items():
        assert result.exit_code
        assert advice in result.output.splitlines()[-1]
    assert home.sensors == {}


cells = st.sampled_from(
    ["light.a", "sensor.a_power", "on", "off", "5", '"', "", "\0", "2024-03-05T07:00:00Z", "1/2/24"]
) | st.text(st.characters(codec="utf-8"), max_size=6)


@given(st.lists(st.lists(cells, max_size=4).map(",".join), max_size=6))
def test_any_table_is_read_or_refused(tmp_path_factory, lines):
    file = tmp_path_factory.getbasetemp() / "any.csv"
    file.write_text("\n".join(["entity_id,state,last_changed", *lines]))
    with suppress(InputError):
        history = read_table(file)
        for entity in filter(sensor_of, history.entities):
            assert len(relive(history, entity, sensor_of(entity)).events) <= len(lines)
