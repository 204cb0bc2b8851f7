"""The main job on one labelled log: train, label, and the daemon over a real Mosquitto.

python -m benchmarks.main_job LOG
"""

import csv
import sys
import time
from datetime import UTC
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from benchmarks.measure import cost_of, memory_of, row
from homeadl.events import Event
from homeadl.events.times import wall_clock
from homeadl.sources.casas import format_line, read_log
from tests.daemon.stream import message, stored
from tests.rig import DaemonProcess, Listener, Mosquitto, free_port, wait_until


def latencies(listener: Listener, events: list[Event], *, live: bool) -> list[float]:
    """Milliseconds from publishing each event to hearing its label, one event at a time."""
    found = []
    for event in events:
        time.sleep(0.01)
        with listener.news:
            heard, started = len(listener.heard), time.perf_counter()
            listener.publish(*message(replace(event, time=wall_clock()) if live else event))
            listener.news.wait_for(lambda heard=heard: len(listener.heard) > heard, 10)
        found.append((listener.heard[heard].at - started) * 1000)
    return found


def main(log: Path, folder: Path) -> None:
    events = read_log(log).events
    past, model, labels = folder / "past.txt", folder / "model.npz", folder / "labels.csv"
    past.write_text("".join(format_line(e, UTC) + "\n" for e in events[: len(events) * 2 // 3]))
    row("train on the first two thirds", cost_of("train", past, "--model", model))
    row("the model", f"{model.stat().st_size / 1e6:.1f} MB")
    row(f"label {len(events):,} events", cost_of("label", log, "--model", model, "--out", labels))
    with labels.open() as file:
        expected = [line["live"] for line in csv.DictReader(file)]
    broker = Mosquitto(folder).start()
    try:
        for clock in ("events", "wall"):
            flags = ("--model", model, "--clock", clock, "--web", f"127.0.0.1:{free_port()}")
            listener = Listener(broker.url, ["homeadl/label"])
            daemon = DaemonProcess(broker.url, folder / clock, *flags).start()
            try:
                through_daemon(log, events, expected, daemon, listener, clock)
            finally:
                daemon.stop()
                listener.close()
    finally:
        broker.stop()


def through_daemon(
    log: Path,
    events: list[Event],
    expected: list[str],
    daemon: DaemonProcess,
    listener: Listener,
    clock: str,
) -> None:
    shift = events[-1].time - events[0].time + 10**6
    cost_of("replay", log, "--broker", daemon.url, "--speed", "max")
    wait_until(lambda: len(listener.heard) >= len(events))
    seconds = listener.heard[-1].at - listener.heard[0].at
    row(f"{clock} clock: a backlog", f"{len(events) / seconds:,.0f} events/s")
    row(
        "  every event stored once", stored(daemon.data_dir) == sorted(events, key=lambda e: e.time)
    )
    row("  labels equal label's", [x.json["activity"] for x in listener.heard] == expected)
    time.sleep(10)  # the timeline of what was replayed is worked out meanwhile
    later = [replace(event, time=event.time + shift) for event in events[:1000]]
    taken = latencies(listener, later, live=clock == "wall")
    slow = quantiles(taken, n=100)[-1]
    row("  an event to its label", f"median {median(taken):.1f} ms, 99% {slow:.1f} ms")
    row("  peak memory", f"{memory_of(daemon.process.pid, 'VmHWM'):.0f} MB")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
