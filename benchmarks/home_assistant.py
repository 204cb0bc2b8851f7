"""Each input and each kind of history, on a simulated home, in CPU time.

The home has 200 sensors, and 10 plugs that report their power every 10 seconds.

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
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.measure import cost_of, row
from homeadl.daemon.turn import Message, encode
from homeadl.events.times import HOUR, MINUTE, SECOND, iso
from homeadl.simulator import simulate
from homeadl.sources.home_assistant.entities import slug
from tests.rig import Bench
from tests.sources.recorded import make_recorder

PLUGS, LIVE_CHANGES, BATCH = 10, 20_000, 200


class Change(NamedTuple):
    time: int
    entity_id: str
    state: str
    old: str

    @property
    def device_class(self) -> str:
        return self.entity_id.rpartition("_")[2]


def flips(days: int) -> Iterator[Change]:
    """The simulator's events, each as a flip of an occupancy sensor."""
    states: dict[str, tuple[str, str]] = defaultdict(lambda: ("off", "on"))
    for event in simulate(days, sensors=200, pace=2.5):
        name = f"binary_sensor.{slug(event.sensor.name)}_occupancy"
        states[name] = states[name][::-1]
        yield Change(event.time, name, *states[name])


def watts(start: int, end: int) -> Iterator[Change]:
    """Each plug wavers on standby, and is used for ten minutes in every three hours."""
    chance = Random(0)
    for plug in range(PLUGS):
        old = "0"
        for moment in range(start + plug * SECOND, end, 10 * SECOND):
            used = (moment + plug * 17 * MINUTE) % (3 * HOUR) < 10 * MINUTE
            state = f"{chance.uniform(100, 2000) if used else chance.uniform(1, 4):.1f}"
            yield Change(moment, f"sensor.plug_{plug}_power", state, old)
            old = state


def blueprint(change: Change) -> Iterator[tuple[str, object]]:
    said = {"state": change.state, "old": change.old, "changed": iso(change.time, UTC)}
    about = {"entity_id": change.entity_id, "area": "Hall", "device_class": change.device_class}
    yield "homeadl/home_assistant/sensors", {"version": 1, "states": [about | said]}


def statestream(change: Change) -> Iterator[tuple[str, object]]:
    base = f"homeassistant/{change.entity_id.replace('.', '/')}"
    yield f"{base}/state", change.state
    yield f"{base}/last_changed", iso(change.time, UTC)
    yield f"{base}/device_class", f'"{change.device_class}"'
    yield f"{base}/friendly_name", '"A sensor"'


def zigbee2mqtt(change: Change) -> Iterator[tuple[str, object]]:
    name, _, key = change.entity_id.partition(".")[2].rpartition("_")
    value = float(change.state) if key == "power" else change.state == "on"
    yield f"zigbee2mqtt/{name}", {key: value, "battery": 90, "linkquality": change.time % 251}


def time_input(folder: Path, write: Callable[[Change], Iterator], changes: list[Change]) -> None:
    """Whole turns, with storing and labelling, but without the broker."""
    bench = Bench(folder / write.__name__, sources=("statestream", "zigbee2mqtt"))

    def turn(batch: list[Change]) -> float:
        messages = [Message(t, encode(p), one.time) for one in batch for t, p in write(one)]
        started = time.process_time()
        bench.parts.take_turn(messages, batch[-1].time)
        return time.process_time() - started

    bulk, single = changes[:-500], changes[-500:]
    spent = sum(turn(bulk[at : at + BATCH]) for at in range(0, len(bulk), BATCH))
    alone = statistics.median(turn([change]) for change in single)
    row(write.__name__, f"{len(bulk) / spent:,.0f} changes/s; one alone {alone * 1000:.1f} ms")
    bench.close()


def write_histories(folder: Path, changes: list[Change]) -> list[Path]:
    export = folder / "history.csv"
    with export.open("w") as lines:
        lines.write("entity_id,state,last_changed\n")
        for moment, name, state, _ in sorted(changes, key=lambda change: change.entity_id):
            lines.write(f"{name},{state},{iso(moment, UTC)[:-6][:23]}Z\n")
    ids = {name: number for number, name in enumerate({change.entity_id for change in changes})}
    recorder = make_recorder(folder / "recorder.db")
    with closing(sqlite3.connect(recorder)) as db, db:
        db.executescript("""DELETE FROM states; DELETE FROM states_meta;
            INSERT INTO state_attributes VALUES (0, '{}');
            CREATE INDEX by_entity ON states (metadata_id, last_updated_ts);
            CREATE INDEX by_time ON states (last_updated_ts)""")
        db.executemany("INSERT INTO states_meta VALUES (?2, ?1)", ids.items())
        rows = ((ids[name], state, moment / SECOND) for moment, name, state, _ in changes)
        db.executemany("INSERT INTO states VALUES (NULL, ?, ?, NULL, ?, 1, 0, NULL)", rows)
    return [export, recorder]


def time_import(title: str, file: Path, home: Path, rows: int) -> None:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    cost = cost_of("import", file, "--data-dir", home)
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    row(title, f"{spent:.1f} s, {rows / spent:,.0f} rows/s, {cost.megabytes:.0f} MB")


def main(days: int) -> None:
    moves = list(flips(days))
    changes = sorted([*moves, *watts(moves[0].time, moves[-1].time)])
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for write in (blueprint, statestream, zigbee2mqtt):
            time_input(folder, write, changes[:LIVE_CHANGES])
        for file in write_histories(folder, changes):
            home = folder / file.stem
            time_import(f"import {file.name}, {len(changes):,} rows", file, home, len(changes))
            time_import(f"import {file.name} again", file, home, len(changes))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
