"""Checks made on the data folder: the database, the time zone and the model."""

import shutil
from collections.abc import Iterator
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from homeadl.doctor.findings import Finding, Grade, ago
from homeadl.errors import DamagedError, ModelError
from homeadl.events.times import DAY, MINUTE, to_datetime
from homeadl.home.models import SERVING, STARTER, serving_model
from homeadl.home.present import REFUSED, TROUBLE
from homeadl.store.backups import list_backups
from homeadl.store.events import count_events
from homeadl.store.folder import Folder
from homeadl.store.runs import RunStatus, read_runs

LEAST_FREE_BYTES = 200_000_000


def check_database(folder: Folder, db: Connection, now: int) -> Iterator[Finding]:
    subject = "Database"
    if (verdict := db.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
        raise DamagedError(
            f"{folder.database} is damaged ({' '.join(str(verdict).split())}); "
            "'homeadl restore' brings back the last backup"
        )
    size = sum(file.stat().st_size for file in folder.path.glob(f"{folder.database.name}*"))
    text = f"sound, with {count_events(db):,} events in {size / 1e6:.1f} MB, in {folder.path}"
    yield Finding(Grade.OK, subject, text)
    if (free := shutil.disk_usage(folder.path).free) < LEAST_FREE_BYTES + 2 * size:
        text = f"only {free / 1e6:.0f} MB are free; clear the disk, or set retention_days"
        yield Finding(Grade.WARNING, subject, text)
    backed_up = max(
        (file.stat().st_mtime_ns // 1000 for file in list_backups(folder)), default=None
    )
    if now - (backed_up or min((run.started for run in read_runs(db)), default=now)) > 3 * DAY:
        text = f"last backup: {ago(backed_up, now)}; read the daemon's log, and run"
        yield Finding(Grade.WARNING, subject, f"{text} 'homeadl backup'")
    for moment, trouble in TROUBLE.get(db):
        if now - moment < 30 * DAY:
            yield Finding(Grade.WARNING, "Trouble", f"{ago(moment, now)}: {trouble}")
    count, cause = REFUSED.get(db)
    if count:
        yield Finding(Grade.WARNING, "Messages", f"{count:,} refused so far; the last was {cause}")


def check_zone(db: Connection, zone: ZoneInfo, now: int, *, given: bool) -> Iterator[Finding]:
    text = f"{zone.key}, where it is {to_datetime(now, zone):%H:%M}"
    if zone.key.removeprefix("Etc/") == "UTC" and not given:
        advice = "if that is not the time at home, doses will be mistimed: set timezone"
        yield Finding(Grade.WARNING, "Time zone", f"{text}; {advice}")
    else:
        yield Finding(Grade.OK, "Time zone", text)
    if ahead := count_events(db, now + 5 * MINUTE):
        text = f"{ahead:,} events are dated in the future; check their sender's clock and ours"
        yield Finding(Grade.WARNING, "Clock", text)


def check_model(folder: Folder, db: Connection, now: int) -> Iterator[Finding]:
    try:
        model = serving_model(folder, db)
    except (ModelError, FileNotFoundError) as error:
        cause = str(error).partition(";")[0]
        yield Finding(Grade.PROBLEM, "Model", f"{cause}; see 'homeadl models' for earlier ones")
        return
    if (number := SERVING.get(db)) == STARTER:
        text = "the starter model; correct the timeline now and then, and it learns this home"
    else:
        trained = next((run.finished for run in read_runs(db, id=number)), None)
        text = f"run {number}, trained {ago(trained, now)}, {len(model.activities)} activities"
    yield Finding(Grade.OK, "Model", text)
    for run in read_runs(db, limit=1):
        if run.status is RunStatus.FAILED:
            yield Finding(Grade.WARNING, "Training", f"run {run.id}: {run.reason}")
