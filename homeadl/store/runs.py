"""Training runs: what each was asked, what it scored and what was decided."""

from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import JSON, Column, Connection, Integer, Table, Text, select

from homeadl.store.schema import metadata

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("status", Text, nullable=False, index=True),
    Column("night", Text, unique=True),
    Column("started", Integer, nullable=False),
    Column("finished", Integer),
    Column("reason", Text, nullable=False, default=""),
    Column("scores", JSON, nullable=False, default={}),
    sqlite_autoincrement=True,  # a model's file is named for its run
)


class RunStatus(StrEnum):
    """``PROMOTED``: its model took over. ``KEPT``: the serving model stayed."""

    REQUESTED = "requested"
    RUNNING = "running"
    PROMOTED = "promoted"
    KEPT = "kept"
    FAILED = "failed"


class Run(Struct, frozen=True):
    """One run. ``night`` is its local date if the schedule started it, None if a person did."""

    id: int
    status: RunStatus
    night: str | None
    started: int
    finished: int | None
    reason: str
    scores: dict[str, Any]


def add_run(db: Connection, status: RunStatus, now: int, **values: Any) -> int:
    """Record a run, and return its id."""
    return db.execute(runs.insert(), {"status": status, "started": now, **values}).lastrowid


def request_run(db: Connection, now: int) -> None:
    """Ask the daemon to retrain, unless a request is waiting already."""
    if not read_runs(db, status=RunStatus.REQUESTED):
        add_run(db, RunStatus.REQUESTED, now)


def request_night(db: Connection, night: str, now: int) -> None:
    """Ask for a night's run, unless that night has had one."""
    if not read_runs(db, night=night):
        add_run(db, RunStatus.REQUESTED, now, night=night)


def finish_run(db: Connection, number: int, status: RunStatus, now: int, **values: Any) -> bool:
    """Record how a run ended. False if it had been given up already."""
    running = (runs.c.id == number, runs.c.status == RunStatus.RUNNING)
    values |= {"status": status, "finished": now}
    return bool(db.execute(runs.update().where(*running), values).rowcount)


def start_run(db: Connection, number: int, now: int) -> None:
    """A requested run has begun."""
    db.execute(runs.update().where(runs.c.id == number), {"status": "running", "started": now})


def read_runs(db: Connection, limit: int | None = None, **equal: Any) -> list[Run]:
    """Runs, newest first; keywords pick those with that ``id``, ``status`` or ``night``."""
    rows = db.execute(select(runs).filter_by(**equal).order_by(runs.c.id.desc()).limit(limit))
    return [msgspec.convert(row, Run, from_attributes=True) for row in rows]
