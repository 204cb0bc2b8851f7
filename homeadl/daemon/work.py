"""A child process: refreshes the timeline, or backs up and trains. It yields to everything else."""

import logging
import os
import resource
import signal
import sys
from pathlib import Path
from threading import Thread

import msgspec
from msgspec import Struct

from homeadl.daemon.logs import log_to_stderr
from homeadl.errors import DamagedError, HomeadlError
from homeadl.events.times import DAY, wall_clock
from homeadl.home.erasing import expire_events
from homeadl.home.models import SERVING, model_file, prune_models, serve, serving_model
from homeadl.home.present import report_trouble
from homeadl.home.timeline import refresh_timeline
from homeadl.home.zone import home_zone
from homeadl.store import Store
from homeadl.store.backups import back_up, prune_backups
from homeadl.store.events import read_events
from homeadl.store.runs import RunStatus, finish_run, read_runs

log = logging.getLogger("homeadl.daemon.work")

DAMAGED_EXIT = 3
OVERRUN = 4
"""Training aims at its budget, and is killed at this multiple of it."""


class Job(Struct, frozen=True):
    """What the daemon tells a child. Without a ``run``, it refreshes the timeline."""

    data_dir: str
    run: int | None
    seconds: int
    megabytes: int
    backups: int
    retention_days: int | None


def keep_house(store: Store, job: Job) -> None:
    """Make the night's backup, and only then let old events go."""
    try:
        back_up(store, reason="nightly")
        prune_backups(store.folder, job.backups)
    except DamagedError:
        raise
    except (HomeadlError, OSError) as error:
        with store.writing() as db:
            report_trouble(db, wall_clock(), f"Tonight's backup failed: {error}")
        return
    if job.retention_days:
        expire_events(store, wall_clock() - job.retention_days * DAY)


def retrain(store: Store, run: int, seconds: int) -> None:
    """Train a candidate, and let it take over in one transaction if it has earned that."""
    from homeadl.training.promotion import challenge

    with store.reading() as db:
        rival, serving = SERVING.get(db), serving_model(store.folder, db)
        events = read_events(db, end=wall_clock() + 30 * DAY)
        verdict = challenge(serving, events, home_zone(db), seed=0, budget_s=seconds)
    status, reason = RunStatus.KEPT, verdict.reason
    with store.writing() as db:
        if verdict.promoted and SERVING.get(db) != rival:
            reason = "A person chose another model while this one trained, and that one stays."
        elif verdict.promoted and verdict.model:
            verdict.model.save(model_file(store.folder, run))
            status = RunStatus.PROMOTED
        ours = finish_run(db, run, status, wall_clock(), reason=reason, scores=verdict.scores)
        if ours and status is RunStatus.PROMOTED:
            serve(db, run)
        prune_models(store.folder, db)
    log.info("run %d: %s", run, reason)


def _do_run(store: Store, run: int, job: Job) -> None:
    with store.reading() as db:
        (asked,) = read_runs(db, id=run)
    if asked.night:
        keep_house(store, job)
    signal.alarm(OVERRUN * job.seconds)
    resource.setrlimit(resource.RLIMIT_DATA, (job.megabytes << 20, job.megabytes << 20))
    try:
        retrain(store, run, job.seconds)
    except DamagedError:
        raise
    except (HomeadlError, MemoryError, OSError) as error:
        too_big = f"it needed more than retrain_megabytes ({job.megabytes})"
        cause = too_big if isinstance(error, MemoryError) else error
        log.error("run %d failed: %s", run, cause)
        with store.writing() as db:
            reason = f"Failed: {cause}. The serving model stays."
            finish_run(db, run, RunStatus.FAILED, wall_clock(), reason=reason)


def _die_with_the_daemon() -> None:
    os.read(sys.stdin.fileno(), 1)  # the pipe closes however the daemon ends
    os._exit(1)


def main() -> None:
    job = msgspec.json.decode(sys.argv[1], type=Job)
    os.nice(19)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the daemon's to handle
    log_to_stderr()
    Thread(target=_die_with_the_daemon, daemon=True).start()
    try:
        with Store(Path(job.data_dir), create=False) as store:
            if job.run is None:
                refresh_timeline(store)
            else:
                _do_run(store, job.run, job)
    except HomeadlError as error:
        log.error("%s", error)
        sys.exit(DAMAGED_EXIT if isinstance(error, DamagedError) else 1)


if __name__ == "__main__":
    main()
