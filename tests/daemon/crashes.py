"""A stream of events through a daemon that is killed again and again."""

import time
from collections import defaultdict
from datetime import time as clock
from typing import NamedTuple

from msgspec.structs import replace

from homeadl.events.times import DAY
from homeadl.home.doses import recent_alerts
from homeadl.home.schedule import set_windows
from homeadl.medication import Window
from homeadl.simulator import PILL_BOX, simulate
from homeadl.store import Store
from homeadl.store.outbox import read_letters
from tests.daemon.stream import message, stored
from tests.rig import DaemonProcess, wait_until

EVENTS_A_LIFE = 400


class Outcome(NamedTuple):
    sent: list
    stored: list
    alerts_stored: dict
    """The ids of the alerts of each dose and kind."""
    alerts_published: dict


def stream_through_kills(mosquitto, listener, data_dir, kills, chance):
    """Send each life its events, and SIGKILL it at a random moment before, among or after them."""
    count = (kills + 1) * EVENTS_A_LIFE
    sent = [replace(e, label=None) for e in simulate(kills + 2, pace=0.1)[:count]]
    with Store(data_dir) as store:
        # Nobody takes medicine in these windows, so each raises alerts.
        hours = {"night": 1, "noon": 14}
        windows = [
            Window(n, clock(h), clock(h, 30), pillboxes=(PILL_BOX,)) for n, h in hours.items()
        ]
        with store.writing() as db:
            set_windows(db, windows, sent[0].time // DAY * DAY)
        daemon = DaemonProcess(mosquitto.url, data_dir, "--clock", "events")
        try:
            for at in range(0, count, EVENTS_A_LIFE):
                daemon.start()
                listener.sync()
                dies_at = chance.uniform(0, 0.35) if at + EVENTS_A_LIFE < count else None
                _send(listener, sent[at : at + EVENTS_A_LIFE], daemon, dies_at)
            listener.sync()
            wait_until(lambda: not _read(store, read_letters))
            listener.sync()
        finally:
            daemon.stop()
        alerts = _read(store, lambda db: recent_alerts(db, limit=10**6))
    kept, published = defaultdict(set), defaultdict(set)
    for alert in alerts:
        kept[alert.dose, alert.kind].add(alert.id)
    ids = {alert.id: (alert.dose, alert.kind) for alert in alerts}
    for heard in listener.on("homeadl/medication/alert"):
        published[ids.get(heard.json["id"])].add(heard.json["id"])
    return Outcome(sent, stored(data_dir), dict(kept), dict(published))


def _send(listener, events, daemon, dies_at):
    started = time.monotonic()
    for event in events:
        listener.publish(*message(event))
        time.sleep(0.0005)
        if dies_at is not None and time.monotonic() - started > dies_at:
            daemon.kill()
    if dies_at is not None:
        time.sleep(max(started + dies_at - time.monotonic(), 0))
        daemon.kill()


def _read(store, query):
    with store.reading() as db:
        return query(db)
