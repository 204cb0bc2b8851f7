"""Timing whole processes, and reading what a running one has used."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from tests.rig import HOMEADL


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def cost_of(*args: object) -> Cost:
    """The wall time and peak memory of one homeadl command."""
    started, peak = time.perf_counter(), 0.0
    with TemporaryFile("w+") as output:
        process = subprocess.Popen([*HOMEADL, *map(str, args)], stdout=output)
        while process.poll() is None:
            peak = max(peak, memory_of(process.pid, "VmHWM"))
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        if process.returncode:
            raise SystemExit(f"homeadl {args[0]} failed")
        output.seek(0)
        return Cost(seconds, peak, output.read(10_000))


def memory_of(pid: int, field: str = "VmRSS") -> float:
    """A field of the process's status, in megabytes; 0 once it has ended."""
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith(field):
                return int(line.split()[1]) * 1024 / 1e6
    return 0.0


def cpu_seconds_of(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def row(name: str, figure: object) -> None:
    print(f"{name:58} {figure}", flush=True)
