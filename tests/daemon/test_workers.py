"""Nightly work in its child process."""

import os
import signal
from datetime import time
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from homeadl.daemon.schedule import request_if_due
from homeadl.events.times import DAY, wall_clock
from homeadl.home.importing import import_events
from homeadl.home.models import SERVING
from homeadl.simulator import simulate
from homeadl.store import Store
from homeadl.store.backups import list_backups
from homeadl.store.episodes import newest_mark, read_episodes
from homeadl.store.runs import RunStatus, read_runs
from tests.daemon.stream import day, message
from tests.rig import homeadl, wait_until


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "home") as store:
        import_events(store, simulate(6, pace=0.3), ZoneInfo("UTC"))
        yield store


def read(store, query):
    with store.reading() as db:
        return query(db)


def finished(store):
    return wait_until(lambda: [run for run in read(store, read_runs) if run.finished], 600)[0]


def test_a_missed_night_backs_up_trains_and_promotes_without_a_restart(store, daemon, listener):
    def latest_labels(events):
        for event in events:
            listener.publish(*message(event))
        listener.sync()
        return {heard.json["activity"] for heard in listener.on("homeadl/label")[-len(events) :]}

    with store.writing() as db:
        request_if_due(db, wall_clock() - 3 * DAY, time(3, 30), ZoneInfo("UTC"))
    running = daemon()
    run = finished(store)
    assert (run.status, bool(run.night)) == (RunStatus.PROMOTED, True), running.log
    assert run.scores["candidate"]["accuracy"] >= run.scores["serving"]["accuracy"]
    assert len(list_backups(store.folder)) == 1
    assert "Cook_Breakfast" in latest_labels(day(8)[:600])
    wait_until(lambda: not read(store, newest_mark), 300)
    assert "Cook_Dinner" in {episode.activity for episode in read(store, read_episodes)}

    home = ("--data-dir", store.folder.path)
    assert "serving" in homeadl("models", *home).stdout.splitlines()[1].split()[:4]
    homeadl("models", "rollback", *home)
    assert "Cook_Breakfast" not in latest_labels(day(9)[:600])
    assert "sklearn" not in Path(f"/proc/{running.process.pid}/maps").read_text()


def test_a_killed_run_is_recorded_and_the_old_model_serves_on(store, daemon, listener):
    def trainers():
        pid = running.process.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return [int(c) for c in children if '"run":1' in Path(f"/proc/{c}/cmdline").read_text()]

    running = daemon()
    listener.publish("homeadl/retrain", "")
    (trainer,) = wait_until(trainers)
    wait_until(lambda: os.getpriority(os.PRIO_PROCESS, trainer) == 19)
    os.kill(trainer, signal.SIGKILL)
    run = finished(store)
    assert run.status is RunStatus.FAILED
    assert "SIGKILL" in run.reason
    assert read(store, SERVING.get) == 0
    listener.publish(*message(day(9)[0]))
    assert listener.wait_for("homeadl/label")
