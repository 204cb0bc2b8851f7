"""How fast a simulated year of 200 sensors is read in each dialect, in CPU time.

python benchmarks/reading.py [DAYS]
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from xopen import xopen

from homeadl.simulator import simulate
from homeadl.sources.casas import format_line, read_log


def write(folder: Path, days: int) -> list[Path]:
    """The same events in six columns, compressed, as begin-and-end spans, and with a header."""
    events = simulate(days, sensors=200, pace=2.5)
    lines = [format_line(event, UTC) + "\n" for event in events]
    labels = [None, *(event.label for event in events), None]
    marks = (
        f"\t{label} begin" if label != before else f"\t{label} end" if label != after else ""
        for before, label, after in zip(labels, labels[1:], labels[2:], strict=False)
    )
    cells = (line.split() for line in lines)
    files = {
        "six-columns.txt": lines,
        "six-columns.txt.gz": lines,
        "begin-end.txt": (
            f"{day} {clock}\t{room}{sensor}\t{value}{mark}\n"
            for (day, clock, room, sensor, value, _), mark in zip(cells, marks, strict=True)
        ),
        "header.csv": (
            line.replace(" ", ";") for line in ["date time room sensor value label\n", *lines]
        ),
    }
    for name, text in files.items():
        with xopen(folder / name, "wt", compresslevel=1, threads=0) as file:
            file.writelines(text)
    return [folder / name for name in files]


def read(path: Path) -> str:
    """Time one file."""
    started = time.process_time()
    count = len(read_log(path).events)
    rate = count / (time.process_time() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{path.name:20} {count:10,} lines {rate:10,.0f} a second {peak:6.0f} MB"


if __name__ == "__main__":
    afresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as name, afresh:
        paths = afresh.submit(write, Path(name), int(sys.argv[1]) if sys.argv[1:] else 365).result()
        print(*afresh.map(read, paths), sep="\n")
