"""Each promise of docs/operations.md, with its fault brought about for real."""

import resource
import socket
import sys
from datetime import UTC
from random import Random
from zoneinfo import ZoneInfo

import pytest

from homeadl.events import GapCause, Span
from homeadl.home.importing import import_events
from homeadl.home.models import SERVING, model_file
from homeadl.home.present import TROUBLE
from homeadl.recognition.model import starter_model
from homeadl.sources.casas import format_line
from homeadl.store import Store
from homeadl.store.backups import back_up
from homeadl.store.corrections import add_correction, read_corrections
from homeadl.store.gaps import read_gaps
from tests.daemon.crashes import stream_through_kills
from tests.daemon.stream import day, message, stored
from tests.rig import homeadl, wait_until


def test_sigkill_loses_no_event_and_doubles_none(mosquitto, listener, tmp_path):
    outcome = stream_through_kills(mosquitto, listener, tmp_path / "home", 4, Random(0))
    assert outcome.stored == outcome.sent
    assert outcome.alerts_published == outcome.alerts_stored != {}


def test_a_broker_restart_in_the_middle_of_a_commit(daemon, mosquitto, listener):
    running = daemon()
    listener.sync()
    with Store(running.data_dir) as store:
        with store.writing():  # the daemon's commit waits behind this one
            receipts = [listener.publish(*message(event)) for event in day()[:200]]
            receipts[-1].wait_for_publish(10)
            mosquitto.stop()
            mosquitto.start()
            receipts = [listener.publish(*message(event)) for event in day()[200:400]]
            wait_until(lambda: running.log.count("connected to") == 2)
        wait_until(lambda: len(stored(running.data_dir)) >= 400)
        assert stored(running.data_dir) == day()[:400]
        with store.reading() as db:
            assert GapCause.BROKER in {gap.cause for gap in read_gaps(db)}


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_acknowledges_nothing_and_recovers_unaided(daemon, listener):
    def allow(size):
        resource.prlimit(running.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def fill_and_send(events):
        listener.sync()
        allow(8192)  # room for the log, and none for the database
        for event in events:
            listener.publish(*message(event))
        listener.wait_for("homeadl/status", lambda heard: heard.text == "offline")

    running = daemon()
    fill_and_send(day()[:100])
    assert "free space" in running.log
    assert not listener.on("homeadl/label")
    allow(resource.RLIM_INFINITY)
    listener.wait_for("homeadl/status", lambda heard: heard.text == "online")
    listener.sync()
    assert stored(running.data_dir) == day()[:100]

    fill_and_send(day()[100:200])
    running.kill()  # what it held in memory is gone, so the broker must still have it
    running.start()
    listener.sync()
    assert stored(running.data_dir) == day()[:200]


@pytest.mark.parametrize("damage", ["header", "emptied", "index"])
def test_a_damaged_database_is_set_aside_and_the_backup_takes_over(
    daemon, listener, tmp_path, damage
):
    span = Span("Read", day()[0].time - 9, day()[0].time - 1)
    with Store(tmp_path / "home") as store:
        import_events(store, day()[:500], ZoneInfo("UTC"))
        back_up(store)
        import_events(store, day()[500:600], ZoneInfo("UTC"))
        with store.writing() as db:
            add_correction(db, span, 0)
            root = "SELECT rootpage FROM sqlite_master WHERE name = 'events_by_time'"
            page = db.exec_driver_sql(root).scalar_one()
    with store.folder.database.open("r+b") as file:
        file.seek((page - 1) * 4096 if damage == "index" else 0)
        file.truncate() if damage == "emptied" else file.write(b"\xaa" * 4096)
    ruin = store.folder.database.read_bytes()

    running = daemon()
    listener.sync()
    assert "was set aside" in running.log
    assert [file.read_bytes() for file in store.folder.aside.glob("*/homeadl.db")] == [ruin]
    assert stored(running.data_dir) == day()[: 600 if damage == "index" else 500]
    with Store(running.data_dir) as store, store.reading() as db:
        assert "took over" in TROUBLE.get(db)[-1][1]
        assert list(read_corrections(db).values()) == ([span] if damage == "index" else [])


def test_a_damaged_model_is_set_aside_and_the_one_before_takes_over(bench):
    folder = bench.store.folder
    for run in (1, 2):
        starter_model().save(model_file(folder, run))
    model_file(folder, 2).write_bytes(model_file(folder, 2).read_bytes()[:5000])
    with bench.store.writing() as db:
        SERVING.set(db, 2)
    bench.turn(day()[0].time, [message(day()[0])])
    assert bench.said("homeadl/label")
    assert len(list(folder.aside.glob("*/2.npz"))) == 1
    with bench.store.reading() as db:
        assert SERVING.get(db) == 1
        assert "the model of run 1 took over" in TROUBLE.get(db)[-1][1]


def test_a_second_daemon_is_refused_while_import_and_backup_work(
    daemon, mosquitto, listener, tmp_path
):
    running = daemon()
    home = ("--data-dir", running.data_dir)
    for command in (("run", "--broker", mosquitto.url, "--web", "off"), ("restore", __file__)):
        refused = homeadl(*command, *home, check=False, timeout=60)
        assert refused.returncode == 1
        assert "already running" in refused.stderr
    (tmp_path / "log.txt").write_text("".join(format_line(e, UTC) + "\n" for e in day()))
    for event in day(1)[:300]:
        listener.publish(*message(event))
    homeadl("import", tmp_path / "log.txt", *home)
    homeadl("backup", *home)
    listener.sync()
    assert stored(running.data_dir) == day() + day(1)[:300]
    assert [heard.text for heard in listener.on("homeadl/status")] == ["online"]


def test_a_trial_in_another_folder_takes_none_of_the_homes_events(
    daemon, mosquitto, listener, tmp_path
):
    home, trial = daemon(), tmp_path / "trial"
    flags = ("--broker", mosquitto.url, "--web", "off", "--data-dir", trial)
    refused = homeadl("run", *flags, check=False, timeout=60)
    assert (refused.returncode, "another homeadl is running" in refused.stderr) == (1, True)
    assert [heard.text for heard in listener.on("homeadl/status")] == ["online"]

    home.stop()
    tried = daemon(data_dir=trial)
    for event in day()[:50]:
        listener.publish(*message(event))
    listener.sync()
    tried.stop()
    home.start()
    listener.sync()
    assert stored(home.data_dir) == day()[:50]


def test_a_dead_thread_ends_the_process_and_the_watchdog_is_fed_until_then(
    daemon, listener, tmp_path
):
    sabotage = (
        "from homeadl.daemon.link import Link; Link._on_message = lambda *_: 1 / 0;"
        "from homeadl.cli import main; main()"
    )
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "notify"))
        systemd.settimeout(30)
        environment = {"NOTIFY_SOCKET": str(tmp_path / "notify")}
        running = daemon(command=[sys.executable, "-c", sabotage], env=environment)
        assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
    listener.publish(*message(day()[0]))
    assert running.process.wait(30) == 1
    assert "the network thread has died" in running.log
    listener.wait_for("homeadl/status", lambda heard: heard.text == "offline")
