"""SIGKILL the daemon at random moments in a stream.

python -m benchmarks.crashes [KILLS]
"""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.measure import row
from tests.daemon.crashes import stream_through_kills
from tests.rig import Listener, Mosquitto


def main(kills: int, folder: Path) -> None:
    broker = Mosquitto(folder).start()
    try:
        listener = Listener(broker.url)
        outcome = stream_through_kills(broker, listener, folder / "home", kills, Random(1))
    finally:
        broker.stop()
    row("kills", kills)
    row(f"each of {len(outcome.sent):,} events stored once", outcome.stored == outcome.sent)
    alerts = len(outcome.alerts_stored)
    row(
        f"each of {alerts} alerts sent, under one id",
        outcome.alerts_published == outcome.alerts_stored,
    )
    row("repeats of an id", len(listener.on("homeadl/medication/alert")) - alerts)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 100, Path(scratch))
