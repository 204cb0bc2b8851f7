"""What users stored at format 1 opens whole. The files here are frozen: never write them again.

They hold two simulated days, the first one labelled, and two models of the simulated flat.
"""

import lzma
import shutil
from collections import Counter
from datetime import UTC, date, time
from pathlib import Path
from zlib import crc32

import pytest

from homeadl.events import GapCause
from homeadl.events.times import NEVER
from homeadl.home.doses import read_doses, recent_alerts
from homeadl.home.models import serving_model
from homeadl.recognition.model import Model
from homeadl.recognition.recogniser import label_log
from homeadl.settings import load_settings
from homeadl.store import Store
from homeadl.store.corrections import read_corrections
from homeadl.store.episodes import read_episodes
from homeadl.store.events import read_events, time_before
from homeadl.store.gaps import read_gaps
from homeadl.store.runs import read_runs
from homeadl.store.sensors import Registry

HERE = Path(__file__).parent


@pytest.fixture
def home(tmp_path):
    (tmp_path / "homeadl.db").write_bytes(lzma.decompress((HERE / "homeadl.db.xz").read_bytes()))
    (tmp_path / "models").mkdir()
    shutil.copy(HERE / "own.npz", tmp_path / "models" / "1.npz")
    with Store(tmp_path) as store, store.reading() as db:
        yield store.folder, db


def digest(values):
    return crc32(repr(list(values)).encode())


def test_the_database(home):
    _, db = home
    events = list(read_events(db, ignored=True))
    assert len(events) == 3149
    assert digest((e.time, e.sensor.name, e.value, e.label) for e in events) == 2729070511
    assert digest((e.activity, e.start, e.end, e.room) for e in read_episodes(db)) == 985979989
    assert [span.activity for span in read_corrections(db).values()] == ["Piano"]
    assert GapCause.BROKER in {gap.cause for gap in read_gaps(db)}
    assert read_runs(db, id=1)[0].reason == "Given as own.npz."
    sensors = Registry(db)
    assert sensors.named("binary_sensor.old_hob").sensor.room == "Scullery"
    assert sensors.named("LivingRoom/Temperature").ignored


def test_the_dose_records(home):
    _, db = home
    doses = read_doses(db, UTC, date(2024, 3, 4), date(2024, 3, 5), time_before(db, NEVER)).doses
    assert [dose.status for dose in doses] == ["taken", "taken", "taken", "unknown"]
    assert [alert.kind for alert in recent_alerts(db)] == ["confirmed", *["not_confirmed"] * 2]


def test_a_homes_own_model_gives_the_same_labels(home):
    folder, db = home
    events = [event for event in read_events(db) if event.sensor.room != "Scullery"]
    live, settled = label_log(serving_model(folder, db), UTC, events)
    assert digest((label.activity, label.confidence) for label in live + settled) == 2585111720


def test_an_adapted_model_keeps_its_activities_whichever_starter_ships(home):
    live, _ = label_log(Model.load(HERE / "adapted.npz"), UTC, list(read_events(home[1])))
    said = Counter(label.activity for label in live if label.event.label == "Watch_TV")
    assert said.most_common(1)[0][0] == "Watch_TV"


def test_the_settings():
    settings = load_settings(HERE / "homeadl.toml", environ={})
    assert (settings.prefix, settings.retention_days) == ("flat", 400)
    assert settings.retrain_at == time(2, 15)
