"""CPU time of the wearable mode, on simulated people at 50 Hz with six channels.

OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/wearable_speed.py [HOURS]
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from homeadl.wearable.bank import feature_bank
from homeadl.wearable.readers import read_dataset
from homeadl.wearable.simulator import simulate
from homeadl.wearable.windows import Windows


def timed(title: str, *arguments: object) -> None:
    """Run a wearable command, and print its CPU time and peak memory."""
    command = [sys.executable, "-m", "homeadl", "wearable", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{title} failed")
    print(f"{title:36}{usage.ru_utime + usage.ru_stime:7.2f} s{usage.ru_maxrss / 1024:7.0f} MB")


def main(hours: str = "8") -> None:
    """Time the commands on small and large inputs, then the feature bank."""
    with TemporaryDirectory() as name:
        people, short, long, model = (Path(name, file) for file in ("a.csv", "b.csv", "c.csv", "m"))
        script = (
            "from homeadl.wearable.simulator import simulate\n"
            f"simulate(1, {round(60 * float(hours))}, 60, 50).to_csv({str(long)!r}, index=False)"
        )
        subprocess.run(
            [sys.executable, "-c", script], check=True
        )  # children inherit our peak memory
        simulate(6, 20, 30, 50).to_csv(people, index=False)
        simulate(1, 4, 15, 50).to_csv(short, index=False)
        timed("--help", "--help")
        timed("train on an hour", "train", people, "--model", model)
        timed("label a minute", "label", short, "--model", model)
        timed(f"label {hours} hours", "label", long, "--model", model)
        windows = Windows.cut(read_dataset(people))
    began = process_time()
    feature_bank(windows.samples, windows.channels, windows.rate)
    print(f"{'feature bank, a window':36}{1000 * (process_time() - began) / len(windows):7.3f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
