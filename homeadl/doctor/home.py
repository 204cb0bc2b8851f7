"""Checks made on the data folder: the database, the time zone, the model and the sensors."""

import shutil
from collections.abc import Iterator
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from homeadl.doctor.findings import Finding, Grade
from homeadl.errors import DamagedError, ModelError
from homeadl.events import GapCause, RoomKind, SensorKind
from homeadl.events.times import DAY, HOUR, MINUTE, to_datetime
from homeadl.home.models import SERVING, STARTER, serving_model
from homeadl.home.present import REFUSED, TROUBLE
from homeadl.home.silence import silent_sensors
from homeadl.store.backups import list_backups
from homeadl.store.events import count_events, time_after
from homeadl.store.folder import Folder
from homeadl.store.gaps import OpenGaps
from homeadl.store.runs import RunStatus, read_runs
from homeadl.store.sensors import Registry

LEAST_FREE_BYTES = 200_000_000


def ago(moment: int | None, now: int) -> str:
    """How long ago, roughly.

    >>> ago(0, 90 * MINUTE), ago(0, 5 * DAY), ago(None, 0)
    ('90 min ago', '5 days ago', 'never')
    """
    if moment is None:
        return "never"
    passed = max(now - moment, 0)
    if passed < 2 * HOUR:
        return f"{passed // MINUTE} min ago"
    return f"{passed // HOUR} hours ago" if passed < 2 * DAY else f"{passed // DAY} days ago"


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
    if now - (backed_up or time_after(db) or now) > 3 * DAY:
        text = f"last backed up {ago(backed_up, now)}; keep the daemon running overnight, or run"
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


def check_sensors(db: Connection, registry: Registry, now: int) -> Iterator[Finding]:
    subject, gaps = "Sensors", OpenGaps(db).current.values()
    watched = [
        known
        for known in registry.by_id.values()
        if not known.ignored and known.sensor.kind is not SensorKind.AMBIENT
    ]
    if not watched:
        yield Finding(
            Grade.WARNING, subject, "none yet; docs/home-assistant.md shows how to add some"
        )
        return
    latest = max((known.heard for known in watched if known.heard is not None), default=None)
    yield Finding(Grade.OK, subject, f"{len(watched)} in use, last heard {ago(latest, now)}")
    for gap in gaps:
        if gap.cause is GapCause.SOURCE:
            text = f"the {gap.subject} input was lost {ago(gap.start, now)}; check its sender"
            yield Finding(Grade.PROBLEM, subject, text)
    for name, since in silent_sensors(registry, gaps, now).items():
        advice = f"check its battery and label, or run 'homeadl sensors ignore {name}'"
        yield Finding(Grade.WARNING, subject, f"{name} fell silent {ago(since, now)}; {advice}")
    for known in watched:
        if known.sensor.room_kind is RoomKind.OTHER and not known.edited:
            name = known.sensor.name
            advice = f"run 'homeadl sensors set {name} --room-kind KIND'"
            yield Finding(Grade.WARNING, subject, f"{name} is in no known kind of room; {advice}")
    if not any(known.sensor.room_kind is RoomKind.ENTRANCE for known in watched):
        text = "none is at the front door, so being away looks like resting; put one there, or"
        yield Finding(Grade.WARNING, subject, f"{text} give the nearest --room-kind entrance")
    if lossy := sum(known.qos == 0 for known in watched):
        yield Finding(
            Grade.WARNING,
            subject,
            f"{lossy} at QoS 0, whose events are lost while the daemon is away; send at QoS 1, "
            "or give Mosquitto 'queue_qos0_messages true'",
        )
