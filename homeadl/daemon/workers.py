"""Starts the child processes that do slow work, so that labelling never pauses for it."""

import logging
import os
import signal
import subprocess
import sys
import time

import msgspec

from homeadl.daemon.work import DAMAGED_EXIT, Job
from homeadl.errors import DamagedError
from homeadl.events.times import wall_clock
from homeadl.settings import Settings
from homeadl.store import Store
from homeadl.store.episodes import newest_mark
from homeadl.store.runs import RunStatus, finish_run, read_runs, start_run

log = logging.getLogger(__name__)

RETRY_S = 600


class Workers:
    """At most one training run and one refresh of the timeline at a time."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._trainer: subprocess.Popen[bytes] | None = None
        self._refresher: subprocess.Popen[bytes] | None = None
        self._refresh_after = 0.0
        self._give_up("the daemon stopped while it ran")
        with store.reading() as db:
            self._mark = newest_mark(db)

    def poll(self) -> None:
        """Reap the children that have ended, and start those that are asked for."""
        if self._trainer and (code := self._trainer.poll()) is not None:
            self._give_up(_cause_of(code, self._settings))
            self._trainer = None
            self._check(code)
        if self._refresher and (code := self._refresher.poll()) is not None:
            self._refresher = None
            self._check(code)
            if code:
                log.error("could not bring the timeline up to date; trying again later")
                self._refresh_after = time.monotonic() + RETRY_S
        with self._store.reading() as db:
            mark, requests = newest_mark(db), read_runs(db, status=RunStatus.REQUESTED)
        # While a log is being replayed, new marks keep coming: wait for the last.
        quiet, self._mark = mark == self._mark, mark
        if mark and quiet and not self._refresher and time.monotonic() >= self._refresh_after:
            self._refresher = self._spawn(None)
        if requests and not self._trainer:
            with self._store.writing() as db:
                start_run(db, requests[-1].id, wall_clock())
            log.info("run %d has started", requests[-1].id)
            self._trainer = self._spawn(requests[-1].id)

    def stop(self) -> None:
        for child in filter(None, (self._trainer, self._refresher)):
            child.kill()
            child.communicate()

    def _spawn(self, run: int | None) -> subprocess.Popen[bytes]:
        chosen = self._settings
        job = Job(
            str(chosen.data_dir),
            run,
            chosen.retrain_seconds,
            chosen.retrain_megabytes,
            chosen.backups,
            chosen.retention_days,
        )
        told = msgspec.json.encode(job).decode()
        command = [sys.executable, "-P", "-m", "homeadl.daemon.work", told]
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
        return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment)

    def _give_up(self, cause: str) -> None:
        with self._store.writing() as db:
            for run in read_runs(db, status=RunStatus.RUNNING):
                log.error("run %d failed: %s", run.id, cause)
                reason = f"Failed: {cause}. The serving model stays."
                finish_run(db, run.id, RunStatus.FAILED, wall_clock(), reason=reason)

    def _check(self, code: int) -> None:
        if code == DAMAGED_EXIT:
            raise DamagedError(f"{self._store.folder.database} is damaged")


def _cause_of(code: int, settings: Settings) -> str:
    if code == -signal.SIGALRM:
        return f"it ran far past retrain_seconds ({settings.retrain_seconds})"
    if code < 0:
        return f"it was killed by {signal.Signals(-code).name}"
    return f"it ended with status {code}; the daemon's log has the cause"
