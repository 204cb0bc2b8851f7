"""When the night's work is due. APScheduler wakes the loop; the database says if it is done."""

from collections.abc import Callable
from datetime import date, time, timedelta
from zoneinfo import ZoneInfo

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.cron import CronTrigger
from sqlalchemy import Connection

from homeadl.events.times import to_datetime
from homeadl.store.facts import Fact
from homeadl.store.runs import request_night

_FIRST_NIGHT = Fact("first_night", str, "")


def last_night(now: int, at: time, zone: ZoneInfo) -> date:
    """The latest local day on which the clock has reached ``at``."""
    face = to_datetime(now, zone)
    return face.date() - timedelta(days=face.time() < at)


def request_if_due(db: Connection, now: int, at: time, zone: ZoneInfo) -> None:
    """Ask for one run a local day, however often this is called and however long it was not."""
    night = last_night(now, at, zone).isoformat()
    if not _FIRST_NIGHT.get(db):
        _FIRST_NIGHT.set(db, night)  # it passed before this home existed
    if night != _FIRST_NIGHT.get(db):
        request_night(db, night, now)


class Alarm:
    """Rings at the nightly time, and each hour besides, for a clock that has leapt over it."""

    def __init__(self, at: time, wake: Callable[[], None]) -> None:
        self.rung = True
        self._at, self._wake = at, wake
        self._zone: ZoneInfo | None = None
        self._scheduler = BackgroundScheduler(timezone="UTC")
        self._scheduler.start()

    def set(self, zone: ZoneInfo) -> None:
        if zone != self._zone:
            self._zone = zone
            trigger = CronTrigger(minute=self._at.minute, second=self._at.second, timezone=zone)
            self._scheduler.add_job(
                self._ring, trigger, id="night", replace_existing=True, misfire_grace_time=None
            )

    @property
    def alive(self) -> bool:
        return bool(self._scheduler._thread.is_alive())

    def stop(self) -> None:
        self._scheduler.shutdown(wait=False)

    def _ring(self) -> None:
        self.rung = True
        self._wake()
