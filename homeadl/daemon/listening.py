"""Keeps the record of when the daemon was not listening."""

from homeadl.daemon.turn import Part, Turn
from homeadl.events import Gap, GapCause
from homeadl.events.times import MINUTE
from homeadl.store.events import time_before
from homeadl.store.facts import HEARTBEAT
from homeadl.store.gaps import add_gap, cut_gaps

LONGEST_PAUSE = 2 * MINUTE


class Listening(Part):
    """A stop, a stall and a leap of the clock all look alike: time passed without a turn."""

    def __init__(self, turn: Turn) -> None:
        self._started = self._beaten = self._last = turn.now
        self._was_connected = False
        if heartbeat := HEARTBEAT.get(turn.db):
            self._missed(turn, heartbeat)
        HEARTBEAT.set(turn.db, turn.now)

    def advance(self, turn: Turn) -> None:
        # Joining anew means that the broker was lost, even if no turn saw it.
        if self._was_connected and (turn.joined or not turn.connected):
            turn.gaps.open(turn.db, GapCause.BROKER, min(self._last, turn.now))
        if turn.connected:
            self._was_connected = True
            turn.gaps.close(turn.db, GapCause.BROKER, turn.now)
        elif turn.caught_up:
            turn.gaps.open(turn.db, GapCause.BROKER, self._started)
        if abs(turn.now - self._last) > LONGEST_PAUSE:
            self._missed(turn, self._last)
        self._last = turn.now
        if abs(turn.now - self._beaten) >= MINUTE:
            self._beaten = turn.now
            HEARTBEAT.set(turn.db, turn.now)

    def _missed(self, turn: Turn, since: int) -> None:
        if turn.settings.clock == "events":
            return
        if since > turn.now:
            cut_gaps(turn.db, turn.now)  # the clock was ahead, and that time is yet to come
            return
        # A Pi may boot in 1970; that must not blot out the years in which events were heard.
        start = max(since, time_before(turn.db, turn.now) or since)
        if start < turn.now:
            add_gap(turn.db, Gap(GapCause.DAEMON, start, turn.now))
