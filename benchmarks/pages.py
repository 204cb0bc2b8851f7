"""Times every page of a real daemon over a year of events, and labelling while pages are busy.

    python -m benchmarks.pages [--days 365] [--sensors 200] [--keep FOLDER]

It fails if a page takes longer than 200 ms.
"""

import argparse
import re
import statistics
import subprocess
import sys
import time
from datetime import UTC, timedelta
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen
from zoneinfo import ZoneInfo

from benchmarks.measure import memory_of
from homeadl.demo import dose_windows
from homeadl.events import Episode, Event, Span
from homeadl.events.activities import OTHER
from homeadl.events.times import DAY, HOUR, day_of, wall_clock
from homeadl.home.importing import import_events
from homeadl.home.schedule import set_windows
from homeadl.simulator import PILL_BOX, simulate
from homeadl.store import Store
from homeadl.store.corrections import add_correction
from homeadl.store.episodes import replace_episodes, stale_days
from homeadl.store.events import count_events, time_before
from homeadl.store.runs import RunStatus, add_run
from tests.rig import DaemonProcess, Listener, Mosquitto, free_port, wait_until

LIMIT_MS = 200
EVENTS_A_DAY = 5000
EPISODES_A_DAY = 300
REPEATS = 9

_RELOADER = """
import sys, urllib.request
while True:
    with urllib.request.urlopen(sys.argv[1]) as answer:
        while answer.read(1 << 16): pass
"""


def furnish(folder: Path, days: int, sensors: int) -> None:
    """A home up to now, with more episodes than real homes have, and five corrections a day."""
    now = wall_clock()
    first = day_of(now, UTC) - timedelta(days)
    pace = 1.0
    for _ in range(4):
        pace *= 7 * EVENTS_A_DAY / len(simulate(7, sensors=sensors, pace=pace))
    with Store(folder) as store:
        for day in (first + timedelta(n) for n in range(days + 1)):
            events = [e for e in simulate(1, start=day, sensors=sensors, pace=pace) if e.time < now]
            import_events(store, events, ZoneInfo("UTC"))
            episodes = _episodes(events)
            with store.writing() as db:
                if episodes:
                    replace_episodes(db, episodes[0].start, episodes[-1].end, episodes)
                for e in episodes[:: EPISODES_A_DAY // 5] if day < day_of(now, UTC) else ():
                    add_correction(db, Span(e.activity, e.start, e.end), e.end)
                add_run(db, RunStatus.KEPT, now, night=str(day), reason="Nothing new to learn.")
        with store.writing() as db:
            set_windows(db, dose_windows(), now, since=now - days * DAY)
            db.execute(stale_days.delete())


def _episodes(events: list[Event]) -> list[Episode]:
    """Every other one is unnamed, so that no page gets off lightly by joining neighbours."""
    pairs = pairwise(events[:: EVENTS_A_DAY // EPISODES_A_DAY])
    return [
        Episode((n % 2 and one.label) or OTHER, one.time, following.time, one.sensor.room, 0.7)
        for n, (one, following) in enumerate(pairs)
    ]


def fetch(address: str) -> tuple[float, int]:
    """How many milliseconds an answer takes, and its size."""
    began, size = time.perf_counter(), 0
    with urlopen(address) as answer:
        while chunk := answer.read(1 << 16):
            size += len(chunk)
    return 1000 * (time.perf_counter() - began), size


def time_pages(site: str, last: int) -> float:
    """Print each page's times, and return the slowest."""
    day = day_of(last, UTC) - timedelta(1)
    paths = (
        *("/", f"/?day={day}", f"/?day={day}&events=1", f"/events?day={day}"),
        *(f"/correct?start={last - 3 * HOUR}&end={last}", "/history", "/history?weeks=12"),
        *("/medication", f"/medication/day?day={day}", "/schedule"),
        *("/sensors", f"/sensors/one?sensor={PILL_BOX}", "/model", "/health"),
    )
    print(f"\n{'page':32} {'first':>8} {'median':>8} {'slowest':>8} {'kB':>6}")
    slowest = 0.0
    for path in paths:
        (first, size), *again = (fetch(site + path) for _ in range(REPEATS + 1))
        times = [taken for taken, _ in again]
        slowest = max(slowest, first, *times)
        name = re.sub(r"=[^&]{3,}", "=", path)
        middle = statistics.median(times)
        print(f"{name:32} {first:5.0f} ms {middle:5.0f} ms {max(times):5.0f} ms {size / 1e3:6.0f}")
    return slowest


def time_labels(listener: Listener, site: str, path: str, readers: int) -> None:
    """Print the time from an event to its label, while ``readers`` keep reloading ``path``."""
    command = [sys.executable, "-c", _RELOADER, site + path]
    busy = [subprocess.Popen(command) for _ in range(readers)]
    delays = []
    try:
        time.sleep(1)
        for number in range(100):
            event = {"sensor": "Hall/Benchmark", "value": ("ON", "OFF")[number % 2]}
            before, sent = len(listener.heard), time.perf_counter()
            listener.publish("homeadl/event", event)
            wait_until(lambda before=before: len(listener.heard) > before, what="a label")
            delays.append(1000 * (listener.heard[before].at - sent))
    finally:
        for reader in busy:
            reader.kill()
            reader.wait()
    middle, high = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
    beside = f"{readers} x {path}" if readers else "no page"
    print(f"{beside:32} {middle:5.1f} ms {high:5.1f} ms {max(delays):5.1f} ms")


def measure(home: Path, scratch: Path) -> float:
    with Store(home) as store, store.reading() as db:
        print(f"{count_events(db):,} events")
        last = time_before(db) or 0
    address = f"127.0.0.1:{free_port()}"
    site, broker = f"http://{address}", Mosquitto(scratch).start()
    daemon = DaemonProcess(broker.url, home, "--web", address)
    try:
        daemon.start()
        wait_until(lambda: address in daemon.log.rpartition("keeping this")[2], what="the page")
        time.sleep(3)
        unvisited = memory_of(daemon.process.pid)
        slowest = time_pages(site, last)
        print()
        for table in ("doses", "episodes", "events"):
            taken, size = fetch(f"{site}/export/{table}.csv")
            print(f"{table}.csv: {size / 1e6:.1f} MB in {taken / 1000:.1f} s")
        print(f"\n{'event to label, beside':32} {'median':>8} {'95%':>8} {'slowest':>8}")
        listener = Listener(broker.url, ["homeadl/label"])
        history = "/history?weeks=12"
        for path, readers in (("", 0), (history, 1), (history, 4), ("/export/events.csv", 1)):
            time_labels(listener, site, path, readers)
        listener.close()
        peak = memory_of(daemon.process.pid, "VmHWM")
        print(f"\nThe daemon's memory: {unvisited:.0f} MB before any page, {peak:.0f} MB at most")
    finally:
        daemon.stop()
        broker.stop()
    return slowest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--sensors", type=int, default=0, help="more than the flat's own")
    parser.add_argument("--keep", type=Path, help="make the home here once, and use it again")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        home = given.keep or Path(scratch) / "home"
        if not home.exists():
            furnish(home, given.days, given.sensors)
        slowest = measure(home, Path(scratch))
    if slowest > LIMIT_MS:
        sys.exit(f"A page took {slowest:.0f} ms, and the limit is {LIMIT_MS} ms.")


if __name__ == "__main__":
    main()
