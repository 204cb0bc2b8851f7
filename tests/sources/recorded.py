"""One session of a real Home Assistant with simulated sensors, as three of its outputs show it."""

import sqlite3
from contextlib import closing
from datetime import UTC
from pathlib import Path

from homeadl.events.sensors import ACTIVE_VALUES
from homeadl.events.times import iso

RECORDINGS = Path(__file__).with_name("recordings")

EVENTS = [
    ("49:10.576", "binary_sensor.kitchen_pir_motion", True),
    ("49:12.681", "binary_sensor.meds", True),
    ("49:12.691", "binary_sensor.meds", False),
    ("49:13.379", "light.lamp", True),
    ("49:13.779", "light.lamp", False),
    ("49:23.527", "binary_sensor.meds", True),
    ("49:23.830", "binary_sensor.meds", False),
]
"""What the on/off sensors did. All else in the recordings is restarts, repeats and renames."""


def spelled(events):
    return [(iso(e.time, UTC)[14:23], e.sensor.name, e.value in ACTIVE_VALUES) for e in events]


def make_recorder(path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript((RECORDINGS / "recorder.sql").read_text())
    return path
