"""The present state of the home, steady enough to hang automations on."""

from collections.abc import Iterable
from datetime import tzinfo

from msgspec import Struct
from msgspec.structs import replace

from homeadl.events.activities import AWAY, OTHER, SLEEP, UNKNOWN, group_of
from homeadl.events.times import MINUTE, SECOND, to_datetime
from homeadl.recognition.race import Race, are_siblings
from homeadl.recognition.recogniser import Label
from homeadl.recognition.silence import QUIET, Silence, shows_someone

ASLEEP_AFTER = 5 * MINUTE

_NEEDED = 15 * SECOND
_TELLING_APART = 45 * SECOND  # siblings from each other, and "other" from anything
_LOSS = 0.5
_NIGHT = {22, 23, 0, 1, 2, 3, 4, 5}


class State(Struct, frozen=True):
    """What the resident is doing now, ``since`` when, and the room they were last seen in."""

    activity: str = UNKNOWN
    since: int = 0
    room: str = ""
    confidence: float = 0.0
    asleep: bool = False
    away: bool = False


class Steadier:
    """Follows live labels and the clock. An activity takes over once it has led for a while."""

    def __init__(self, zone: tzinfo) -> None:
        self._zone = zone
        self._now = 0
        self._deaf_since: int | None = None
        self._forget()

    @property
    def state(self) -> State:
        """The state as of the last label or tick."""
        return self._state if self._deaf_since is None else State(since=self._deaf_since)

    def feed(self, labels: Iterable[Label]) -> None:
        """Take the next live labels."""
        for label in labels:
            event = label.event
            if event.time < self._now - QUIET:  # the clock was set back, or this is a backlog
                self._now = event.time
            self._pass(event.time)
            if not self._silence.is_broken_by(label):
                continue
            self._silence.break_with(label)
            self._heard = self._now
            if self._state.activity in (UNKNOWN, AWAY) and label.activity != AWAY:
                self._become(label.activity, label.confidence)
            elif label.activity == self._state.activity and not self._overruled:
                self._state = replace(self._state, confidence=label.confidence)
            if event.sensor.room != self._state.room and shows_someone(event):
                self._state = replace(self._state, room=event.sensor.room)

    def tick(self, now: int, heard: bool = True) -> None:
        """Let time pass. ``heard`` is False while events could not reach us."""
        if not heard:
            self._deaf_since = now if self._deaf_since is None else self._deaf_since
            if now - self._deaf_since > QUIET and self._now - self._deaf_since < QUIET:
                self._forget(self._deaf_since)  # too much may have happened
            return
        self._deaf_since = None
        self._pass(now)

    def correct(self, activity: str, now: int) -> None:
        """A person says what is happening. That stands until the labels show a new activity."""
        self._pass(now)
        overruled = self._overruled or self._state.activity
        self._become(activity, 1.0)
        self._overruled = overruled

    def _pass(self, now: int) -> None:
        start, self._now = self._now, max(self._now, now)
        last, silent = self._silence.last, self._now - self._heard
        if last and silent > QUIET and silent > self._silence.longest:
            self._forget(self._now)
        elif last and now > start:
            activity = self._meaning(silent)
            lead = self._race.run(activity, start, now - start)
            current = self._state.activity
            vague = activity == OTHER or are_siblings(activity, current)
            if activity in (current, self._overruled):
                del self._race.leads[activity]
            elif activity == AWAY or lead.score >= (_TELLING_APART if vague else _NEEDED):
                self._become(activity, last.confidence)
        state = self._state
        if group_of(state.activity) == SLEEP and not state.asleep:
            self._state = replace(state, asleep=self._now - state.since >= ASLEEP_AFTER)

    def _meaning(self, silent: int) -> str:
        """At night, a shorter stillness in the bedroom is enough to mean sleep."""
        dozing = ASLEEP_AFTER <= silent < QUIET and self._silence.means(QUIET) == SLEEP
        if dozing and to_datetime(self._now, self._zone).hour in _NIGHT:
            return SLEEP
        return self._silence.means(silent)

    def _become(self, activity: str, confidence: float) -> None:
        away = activity == AWAY
        asleep = self._state.asleep and group_of(activity) == SLEEP
        room = "" if away else self._state.room
        self._state = State(activity, self._now, room, confidence, asleep, away)
        self._race = Race(_LOSS)
        self._overruled = ""

    def _forget(self, since: int = 0) -> None:
        self._state = State(since=since)
        self._silence = Silence()
        self._race = Race(_LOSS)
        self._heard = 0
        self._overruled = ""
