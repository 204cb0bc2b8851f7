"""Each input and each kind of history, on a simulated home of 200 sensors, in CPU time.

python -m benchmarks.home_assistant [DAYS]
"""

import resource
import sqlite3
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import cost_of, row
from homeadl.daemon.turn import Message, encode
from homeadl.events.times import SECOND, iso
from homeadl.simulator import simulate
from homeadl.sources.home_assistant.entities import slug
from tests.rig import Bench
from tests.sources.recorded import make_recorder

Change = tuple[int, str, bool]
LIVE_CHANGES, BATCH = 20_000, 200


def changes(days: int) -> list[Change]:
    """The simulator's events, each as a flip of an occupancy sensor."""
    active: dict[str, bool] = defaultdict(bool)
    events = simulate(days, sensors=200, pace=2.5)
    names = {sensor: slug(sensor.name) for sensor in {event.sensor for event in events}}
    flips = []
    for event in events:
        name = names[event.sensor]
        active[name] = not active[name]
        flips.append((event.time, name, active[name]))
    return flips


def word(active: bool) -> str:
    return "on" if active else "off"


def blueprint(moment: int, name: str, active: bool) -> Iterator[tuple[str, object]]:
    said = {"state": word(active), "old": word(not active), "changed": iso(moment, UTC)}
    about = {"entity_id": f"binary_sensor.{name}", "area": "Hall", "device_class": "occupancy"}
    yield "homeadl/home_assistant/sensors", {"version": 1, "states": [about | said]}


def statestream(moment: int, name: str, active: bool) -> Iterator[tuple[str, object]]:
    base = f"homeassistant/binary_sensor/{name}"
    yield f"{base}/state", word(active)
    yield f"{base}/last_changed", iso(moment, UTC)
    yield f"{base}/device_class", '"occupancy"'


def zigbee2mqtt(moment: int, name: str, active: bool) -> Iterator[tuple[str, object]]:
    yield f"zigbee2mqtt/{name}", {"occupancy": active, "battery": 90, "linkquality": moment % 255}


def time_input(folder: Path, write: Callable[..., Iterator], flips: list[Change]) -> None:
    """Whole turns, with storing and labelling, but without the broker."""
    bench = Bench(folder / write.__name__, sources=("statestream", "zigbee2mqtt"))

    def turn(batch: list[Change]) -> float:
        messages = [Message(t, encode(p), flip[0]) for flip in batch for t, p in write(*flip)]
        started = time.process_time()
        bench.parts.take_turn(messages, batch[-1][0])
        return time.process_time() - started

    bulk, single = flips[:-500], flips[-500:]
    spent = sum(turn(bulk[at : at + BATCH]) for at in range(0, len(bulk), BATCH))
    alone = statistics.median(turn([flip]) for flip in single)
    row(write.__name__, f"{len(bulk) / spent:,.0f} changes/s; one alone {alone * 1000:.1f} ms")
    bench.close()


def write_histories(folder: Path, flips: list[Change]) -> list[Path]:
    by_name = sorted(flips, key=lambda flip: flip[1])
    lines = (f"binary_sensor.{n},{word(a)},{iso(t, UTC)[:-6][:23]}Z\n" for t, n, a in by_name)
    export = folder / "history.csv"
    export.write_text("entity_id,state,last_changed\n" + "".join(lines))
    ids = {name: number for number, name in enumerate({flip[1] for flip in flips})}
    recorder = make_recorder(folder / "recorder.db")
    with closing(sqlite3.connect(recorder)) as db, db:
        db.executescript("""DELETE FROM states; DELETE FROM states_meta;
            INSERT INTO state_attributes VALUES (0, '{"device_class": "occupancy"}');
            CREATE INDEX by_entity ON states (metadata_id, last_updated_ts);
            CREATE INDEX by_time ON states (last_updated_ts)""")
        named = ((number, f"binary_sensor.{name}") for name, number in ids.items())
        db.executemany("INSERT INTO states_meta VALUES (?, ?)", named)
        rows = ((ids[name], word(active), moment / SECOND) for moment, name, active in flips)
        db.executemany("INSERT INTO states VALUES (NULL, ?, ?, NULL, ?, 1, 0, NULL)", rows)
    return [export, recorder]


def time_import(title: str, file: Path, home: Path, rows: int) -> None:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    cost = cost_of("import", file, "--data-dir", home)
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    row(title, f"{spent:.1f} s, {rows / spent:,.0f} rows/s, {cost.megabytes:.0f} MB")


def main(days: int) -> None:
    flips = changes(days)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for write in (blueprint, statestream, zigbee2mqtt):
            time_input(folder, write, flips[:LIVE_CHANGES])
        for file in write_histories(folder, flips):
            home = folder / file.stem
            time_import(f"import {file.name}, {len(flips):,} rows", file, home, len(flips))
            time_import(f"import {file.name} again", file, home, len(flips))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 365)
