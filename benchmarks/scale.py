"""Every command and the daemon on a simulated home of any size.

python -m benchmarks.scale [--days 365] [--sensors 200] [--skip STAGE ...]
"""

import argparse
import time
from collections.abc import Callable
from datetime import UTC, date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from benchmarks.measure import cost_of, cpu_seconds_of, memory_of, row
from homeadl.demo import dose_windows
from homeadl.events.times import day_bounds, day_of, wall_clock
from homeadl.home.schedule import set_windows
from homeadl.simulator import DOSES, PILL_BOX, simulate
from homeadl.sources.casas import format_line
from homeadl.store import Store
from homeadl.store.episodes import newest_mark
from homeadl.store.runs import read_runs, request_run
from tests.rig import DaemonProcess, Mosquitto, free_port, wait_until

EVENTS_A_DAY = 1_800_000 / 365


def write_log(path: Path, first: date, days: int, sensors: int) -> int:
    pace = 1.0
    for _ in range(3):
        pace *= EVENTS_A_DAY / (len(simulate(7, 8, sensors=sensors, pace=pace)) / 7)
    events = simulate(days, 8, first, sensors=sensors, pace=pace)
    with path.open("w") as file:
        file.writelines(format_line(event, UTC) + "\n" for event in events)
    return len(events)


def commands(folder: Path, log: Path, _url: str) -> None:
    home, out = ("--data-dir", folder / "home"), ("--out", folder / "out.csv")
    doses = [f"--dose={name}={hours}" for name, hours in DOSES.items()]
    row("export", cost_of("export", *home))
    row("backup", cost_of("backup", folder / "backup.zip", *home))
    row("restore", cost_of("restore", folder / "backup.zip", "--data-dir", folder / "restored"))
    row("sensors", cost_of("sensors", *home))
    row("models", cost_of("models", *home))
    row("label", cost_of("label", log, *out))
    row("meds, from the log", cost_of("meds", log, *doses, "--pillbox", PILL_BOX, *out))


def daemon(folder: Path, _log: Path, url: str) -> None:
    def read(query: Callable[..., object]) -> object:
        with store.reading() as db:
            return query(db)

    running = DaemonProcess(url, folder / "home", "--web", f"127.0.0.1:{free_port()}")
    with Store(running.data_dir) as store:
        started = time.perf_counter()
        pid = running.start().process.pid
        try:
            row("the daemon is online", f"{time.perf_counter() - started:.2f} s")
            wait_until(lambda: not read(newest_mark), 3600)
            row("the whole timeline is worked out", f"{time.perf_counter() - started:.0f} s")
            time.sleep(5)
            before = cpu_seconds_of(pid)
            time.sleep(60)
            row("idle", f"{(cpu_seconds_of(pid) - before) / 60:.2%} of a core")
            row("meds, from the database", cost_of("meds", "--data-dir", running.data_dir))
            with store.writing() as db:
                request_run(db, wall_clock())
            started, peak = time.perf_counter(), 0.0
            while not (run := read(read_runs)[0]).finished:
                children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
                peak = max([peak, *(memory_of(int(child), "VmHWM") for child in children)])
                time.sleep(0.2)
            row(
                f"a training run ({run.status})",
                f"{time.perf_counter() - started:.0f} s, {peak:.0f} MB",
            )
        finally:
            running.stop()


def replay(folder: Path, log: Path, url: str) -> None:
    running = DaemonProcess(url, folder / "replayed", "--clock", "events").start()
    try:
        sender = Thread(target=cost_of, args=("replay", log, "--broker", url, "--speed", "max"))
        started, sizes = time.perf_counter(), []
        sender.start()
        while sender.is_alive():
            sizes.append(memory_of(running.process.pid))
            sender.join(0.5)
        row("replay --speed max", f"{time.perf_counter() - started:.0f} s")
        quarters = [sizes[len(sizes) * n // 4 - 1] for n in (1, 2, 3, 4)]
        row("the daemon's memory after each quarter", ", ".join(f"{x:.0f} MB" for x in quarters))
    finally:
        running.stop()


def main(folder: Path) -> None:
    stages = {stage.__name__: stage for stage in (commands, daemon, replay)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--sensors", type=int, default=0)
    parser.add_argument("--skip", nargs="*", default=[], choices=stages)
    asked = parser.parse_args()
    log, first = folder / "log.txt", day_of(wall_clock(), UTC) - timedelta(asked.days)
    count = write_log(log, first, asked.days, asked.sensors)
    row("--help", cost_of("--help"))
    imported = cost_of("import", log, "--data-dir", folder / "home", "--timezone", "UTC")
    row(f"import {count:,} events", f"{imported}, {count / imported.seconds:,.0f} events/s")
    with Store(folder / "home") as store, store.writing() as db:
        row("database", f"{store.folder.database.stat().st_size / count:.0f} bytes an event")
        set_windows(db, dose_windows(), wall_clock(), since=day_bounds(first, UTC)[0])
    broker = Mosquitto(folder).start()
    try:
        for name, stage in stages.items():
            if name not in asked.skip:
                stage(folder, log, broker.url)
    finally:
        broker.stop()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
