"""Write the simulated sample logs: ``python sample_logs/rebuild.py``."""

import lzma
from collections.abc import Iterator
from datetime import UTC
from itertools import groupby
from pathlib import Path

from homeadl.events import Event, Sensor, SensorKind
from homeadl.events.activities import OTHER
from homeadl.events.times import to_datetime
from homeadl.simulator import simulate
from homeadl.sources.casas import format_line
from homeadl.sources.dates import format_time

PREFIXES = {
    SensorKind.MOTION: "M",
    SensorKind.DOOR: "D",
    SensorKind.LIGHT: "L",
    SensorKind.AMBIENT: "T",
}


def marked(events: list[Event]) -> Iterator[tuple[Event, str]]:
    """Each event, with "begin" or "end" if it opens or closes a run of one activity."""
    for label, run in groupby(events, key=lambda event: event.label):
        first, *rest = run
        marks = ["begin", *[""] * (len(rest) - 1), "end"] if rest and label != OTHER else []
        yield from zip([first, *rest], marks or [""] * (1 + len(rest)), strict=True)


def detail(sensor: Sensor) -> str:
    """A sensor's name within its room."""
    return sensor.name.removeprefix(f"{sensor.room}/")


def samples() -> dict[str, str]:
    """The text of each sample, by its file's name."""
    fortnight = simulate(14)
    morning = [event for event in simulate(1) if to_datetime(event.time, UTC).hour < 9]
    sensors = sorted({event.sensor for event in morning}, key=lambda sensor: sensor.name)
    ids = {sensor: f"{PREFIXES[sensor.kind]}{n:03}" for n, sensor in enumerate(sensors, 1)}
    begin_end, zenodo = [], []
    for event, mark in marked(morning):
        time, sensor = format_time(event.time, UTC), event.sensor
        cells = [time, ids[sensor], event.value]
        begin_end.append("\t".join(cells + [f"{event.label} {mark}"] * bool(mark)))
        cells = [*time.split(), f"{sensor.room}A{detail(sensor)}", event.value]
        zenodo.append(",".join(cells + [f'{event.label}="{mark}"'] * bool(mark)))
    files = {
        "fortnight.txt.xz": [format_line(event, UTC) for event in fortnight],
        "morning.txt": [format_line(event, UTC) for event in morning],
        "morning_begin_end.txt": begin_end,
        "morning_begin_end.translate": [f"{ids[s]} {s.room} {detail(s)}" for s in sensors],
        "morning_zenodo.csv": zenodo,
    }
    return {f"simulated_{name}": "\n".join(lines) + "\n" for name, lines in files.items()}


if __name__ == "__main__":
    for name, text in samples().items():
        data = lzma.compress(text.encode()) if name.endswith(".xz") else text.encode()
        Path(__file__).with_name(name).write_bytes(data)
