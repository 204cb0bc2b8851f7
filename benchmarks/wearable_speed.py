"""CPU time of the wearable mode, on simulated people at 50 Hz with six channels.

OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/wearable_speed.py [HOURS]
"""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time


def prepare(folder: Path, hours: float) -> float:
    """Write the inputs, and return the feature bank's seconds a window."""
    from homeadl.wearable.bank import feature_bank
    from homeadl.wearable.readers import read_dataset
    from homeadl.wearable.simulator import simulate
    from homeadl.wearable.windows import Windows

    simulate(6, 20, 30, 50).to_csv(folder / "people.csv", index=False)
    simulate(1, 4, 15, 50).to_csv(folder / "short.csv", index=False)
    simulate(1, round(60 * hours), 60, 50).to_csv(folder / "long.csv", index=False)
    windows = Windows.cut(read_dataset(folder / "people.csv"))
    began = process_time()
    feature_bank(windows.samples, windows.channels, windows.rate)
    return (process_time() - began) / len(windows)


def timed(title: str, *arguments: object) -> None:
    """Run a wearable command, and print its CPU time and peak memory."""
    command = [sys.executable, "-m", "homeadl", "wearable", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{title} failed")
    print(f"{title:28}{usage.ru_utime + usage.ru_stime:7.2f} s{usage.ru_maxrss / 1024:7.0f} MB")


def main(hours: str = "8") -> None:
    """Time the feature bank, then the commands on small and large inputs."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        with ProcessPoolExecutor(1) as apart:  # a command would inherit our own peak memory
            bank = apart.submit(prepare, folder, float(hours)).result()
        print(f"{'feature bank, a window':28}{1000 * bank:7.3f} ms")
        model = "--model", folder / "model.npz"
        timed("--help", "--help")
        timed("train on an hour", "train", folder / "people.csv", *model)
        timed("label a minute", "label", folder / "short.csv", *model)
        timed(f"label {hours} hours", "label", folder / "long.csv", *model)


if __name__ == "__main__":
    main(*sys.argv[1:])
