import runpy
from datetime import UTC
from itertools import pairwise
from pathlib import Path

import pytest

from homeadl.events.activities import group_of
from homeadl.events.times import to_datetime
from homeadl.recognition.model import starter_model
from homeadl.recognition.recogniser import label_log
from homeadl.simulator import PILL_BOX, simulate
from homeadl.sources.casas import read_log
from homeadl.sources.tables import read_lines

SAMPLES = Path(__file__).parents[2] / "sample_logs"


def test_a_seed_gives_the_same_days_in_time_order():
    events = simulate(3, seed=5)
    assert events == simulate(3, seed=5) != simulate(3, seed=6)
    assert all(event.time <= later.time for event, later in pairwise(events))


def test_doses_are_sometimes_late_forgotten_or_repeated():
    mornings = {}
    for event in simulate(120, pace=0.1):
        face = to_datetime(event.time, UTC)
        hours = mornings.setdefault(face.date(), [])
        if (event.sensor.name, event.value) == (PILL_BOX, "OPEN") and face.hour < 12:
            hours.append(face.hour)
    assert {len(hours) for hours in mornings.values()} == {0, 1, 2}
    assert [10] in mornings.values()
    assert sum(len(hours) == 1 and hours[0] < 10 for hours in mornings.values()) > 80


def test_the_flat_can_have_many_sensors():
    assert len({event.sensor for event in simulate(20, sensors=200)}) == 200


def test_the_starter_model_knows_the_flat():
    events = simulate(1)
    live, _ = label_log(starter_model(), UTC, events)
    right = {label.activity for label in live if label.activity == group_of(label.event.label)}
    assert right >= {"Sleep", "Bathroom", "Kitchen", "Relax"}


def test_the_samples_are_what_their_script_writes():
    for name, text in runpy.run_path(str(SAMPLES / "rebuild.py"))["samples"]().items():
        same = "".join(read_lines(SAMPLES / name)) == text
        assert same, f"{name} is stale: run sample_logs/rebuild.py"


@pytest.mark.parametrize("dialect", ["begin_end.txt", "zenodo.csv"])
def test_the_sample_morning_is_the_same_in_each_dialect(dialect):
    def told(name):
        rooms = SAMPLES / "simulated_morning_begin_end.translate"
        events = read_log(SAMPLES / name, sensor_map=rooms).events
        return [(e.time, e.sensor.room, e.sensor.kind, e.value, e.label) for e in events]

    assert told(f"simulated_morning_{dialect}") == told("simulated_morning.txt")
