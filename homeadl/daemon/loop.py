"""The loop: take what has arrived, commit a turn, acknowledge, publish."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from threading import Event as Flag

from homeadl.daemon.inbox import Arrival, Inbox
from homeadl.daemon.link import IN_FLIGHT, Link
from homeadl.daemon.parts import Parts
from homeadl.daemon.schedule import Alarm, request_if_due
from homeadl.daemon.sender import Sender
from homeadl.daemon.systemd import notify
from homeadl.daemon.turn import Turn
from homeadl.daemon.workers import Workers
from homeadl.errors import DamagedError, HomeadlError, StoreError
from homeadl.events.times import wall_clock
from homeadl.settings import Settings
from homeadl.store import Store
from homeadl.store.facts import HEARTBEAT

log = logging.getLogger(__name__)

TICK_S = 1.0
RETRY_S = 2.0
STALLED_S = 30.0
BACKLOG_STARTS_S, BACKLOG_ENDS_S = 2.0, 20.0
"""After connecting, how long to wait for a backlog: at least, and at most."""


class Daemon:
    """Runs until it is told to stop. If one of its threads dies, it ends with an error."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._inbox = Inbox()
        self._link = Link(settings, store.folder.session(), self._inbox)
        self._parts = Parts(settings, store)
        self._sender = Sender(self._link, store)
        self._threads: dict[str, Callable[[], bool]] = {"network": lambda: self._link.alive}
        self._committed_at = self._chores_at = time.monotonic()
        self._failure = ""
        self._connection = self._drained = -1
        self.wake = self._inbox.wake

    def health(self) -> dict[str, bool]:
        """Whether each thing that the daemon depends on is working."""
        turning = time.monotonic() - self._committed_at < STALLED_S
        threads = {name: alive() for name, alive in self._threads.items()}
        return {"writer": turning and not self._failure, "broker": self._link.connected, **threads}

    def run(self, stop: Flag) -> None:
        with ExitStack() as stack:
            turn = self._parts.take_turn((), wall_clock(), connected=False, caught_up=False)
            self._sender.send(turn)
            self._workers = Workers(self._settings, self._store)
            stack.callback(self._workers.stop)
            self._alarm = Alarm(self._settings.retrain_at, self.wake)
            stack.callback(self._alarm.stop)
            self._threads["scheduler"] = lambda: self._alarm.alive
            if self._settings.web != "off":
                from homeadl.web import serving

                page = stack.enter_context(serving(self._settings, self.health, self.wake))
                self._threads["web"] = page.is_alive
            self._link.start(self._parts.topics)  # last, lest a failed start be seen as online
            stack.callback(self._link.stop)
            notify("READY=1")
            self._loop(stop)
            notify("STOPPING=1")

    def _loop(self, stop: Flag) -> None:
        arrivals: list[Arrival] = []
        now = 0
        while not stop.is_set():
            self._supervise()
            arrivals = arrivals or self._inbox.take(
                IN_FLIGHT, 0.01 if self._sender.waiting else TICK_S
            )
            try:
                turn = self._commit(arrivals)
                self._link.acknowledge(arrivals)
                arrivals, now = [], turn.now
                self._sender.send(turn)
                self._sender.strike_delivered()
                self._do_chores(turn)
            except DamagedError:
                raise
            except StoreError as error:
                self._fail(str(error))
                stop.wait(RETRY_S)
        with suppress(StoreError), self._store.writing() as db:
            HEARTBEAT.set(db, now or HEARTBEAT.get(db))

    def _commit(self, arrivals: Sequence[Arrival]) -> Turn:
        link = self._link
        connection, connected = link.connection, link.connected
        waited = time.monotonic() - link.changed_at
        if connected and len(arrivals) < 20 and waited > BACKLOG_STARTS_S:
            self._drained = connection
        turn = self._parts.take_turn(
            [arrival.message for arrival in arrivals],
            wall_clock(),
            connected=connected,
            joined=connected and connection != self._connection,
            caught_up=not self._failure
            and (self._drained == connection or waited > BACKLOG_ENDS_S),
        )
        if connected:
            self._connection = connection
        if self._failure:
            log.warning("the database can be written again; catching up")
            self._failure, turn.show_all = "", True
            self._drained, link.changed_at = -1, time.monotonic()
        self._committed_at = time.monotonic()
        if turn.changed:
            self.wake()
        return turn

    def _fail(self, cause: str) -> None:
        if not self._failure:
            log.error("%s. Nothing more is acknowledged until it can be saved", cause)
        self._failure = cause
        if self._link.connected:
            self._link.say_status(online=False)

    def _do_chores(self, turn: Turn) -> None:
        if time.monotonic() - self._chores_at < 0.9 * TICK_S:
            return
        self._chores_at = time.monotonic()
        self._alarm.set(turn.zone)
        if self._alarm.rung:
            with self._store.writing() as db:
                request_if_due(db, wall_clock(), self._settings.retrain_at, turn.zone)
            self._alarm.rung = False
        self._workers.poll()

    def _supervise(self) -> None:
        if dead := [name for name, alive in self._threads.items() if not alive()]:
            raise HomeadlError(f"the {dead[0]} thread has died; start homeadl again")
        notify("WATCHDOG=1")
