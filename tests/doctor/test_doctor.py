import pytest
from click.testing import CliRunner

from homeadl.cli import main
from homeadl.doctor import broker
from homeadl.events.times import SECOND, wall_clock
from homeadl.home.history import import_history
from homeadl.home.models import SERVING, model_file
from tests.daemon.home_assistant.scenes import START, Home, change, snapshot, state
from tests.rig import Mosquitto, free_port
from tests.sources.recorded import RECORDINGS


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(broker, "PATIENCE_S", 1.0)


def doctor(folder, url=None, *args):
    url = url or f"mqtt://127.0.0.1:{free_port()}"
    result = CliRunner().invoke(main, ["doctor", "--data-dir", str(folder), "--broker", url, *args])
    assert result.exit_code == ("\nproblem" in f"\n{result.output}"), result.exception
    return result.output


def test_a_working_home_has_no_problem(mosquitto, listener, daemon, monkeypatch):
    monkeypatch.setattr(broker, "PATIENCE_S", 10.0)
    listener.publish("zigbee2mqtt/bridge/state", "online", retain=True).wait_for_publish()
    process = daemon("--source", "zigbee2mqtt")
    listener.publish("zigbee2mqtt/front door", {"contact": True}, qos=0)
    listener.sync()

    said = doctor(process.data_dir, mosquitto.url, "--source", "zigbee2mqtt")

    for subject in ("Database", "Model", "Sensors", "Broker", "Daemon", "Zigbee2MQTT"):
        assert f"ok       {subject}:" in said
    assert "problem" not in said
    assert "queue_qos0_messages true" in said
    assert said.split()[-8:] == [
        *("binary_sensor.front_door_contact", "Entrance", "entrance", "door"),
        *("0", "min", "ago", "0"),
    ]


def test_nothing_set_up_yet(mosquitto, tmp_path):
    said = doctor(tmp_path / "none", mosquitto.url, "--source", "statestream")
    assert "holds no homeadl database" in said
    assert "start it with 'homeadl run'" in said
    assert "set statestream_topic" in said
    assert not (tmp_path / "none").exists()


def test_a_refused_login_is_named_without_the_password(tmp_path):
    strict = Mosquitto(tmp_path, "allow_anonymous false").start()
    said = doctor(tmp_path / "none", strict.url.replace("//", "//me:hunter2@"))
    strict.stop()
    assert "check broker_user and broker_password" in said
    assert "hunter2" not in said


def test_sensors_that_need_attention(mosquitto, tmp_path):
    home, now = Home(tmp_path / "home"), (wall_clock() - START) // SECOND
    dead, lost = "binary_sensor.dead", "binary_sensor.lost"
    states = state(dead, "unavailable", now - 7200), state(lost, "off", now - 7200, area="Annexe")
    home.at(now - 7200, snapshot(*states))
    home.close()

    said = doctor(tmp_path / "home", mosquitto.url)

    assert f"{dead} fell silent 2 hours ago" in said
    assert f"homeadl sensors set {lost} --room-kind" in said
    assert "none is at the front door" in said
    assert "Blueprint: no answer" in said


def test_after_an_import_only_the_sensors_left_unlabelled_need_attention(tmp_path):
    home = Home(tmp_path / "home")
    import_history(home.store, str(RECORDINGS / "history.csv"))
    home.at(0, snapshot(state("binary_sensor.meds", "off", 0)), change("light.old", "on", 0, "off"))
    home.close()

    said = doctor(tmp_path / "home")

    assert "light.lamp is known only from history" in said
    assert "meds is known" not in said
    assert "backup" not in said


def test_a_damaged_model_or_database_is_a_problem(bench):
    folder = bench.store.folder
    model_file(folder, 1).write_text("junk")
    with bench.store.writing() as db:
        SERVING.set(db, 1)
    assert "problem  Model:" in doctor(folder.path)
    bench.close()
    with folder.database.open("r+b") as file:
        file.seek(8192)
        file.write(b"\xff" * 8192)
    assert "homeadl restore" in doctor(folder.path)
