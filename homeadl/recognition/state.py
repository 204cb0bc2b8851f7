"""The present state of the home, steady enough to hang automations on."""

from collections.abc import Iterable
from datetime import tzinfo

from msgspec import Struct
from msgspec.structs import replace

from homeadl.events import RoomKind
from homeadl.events.activities import AWAY, DOOR, OTHER, SLEEP, UNKNOWN, group_of
from homeadl.events.times import MINUTE, SECOND, to_datetime
from homeadl.recognition.race import Race, are_siblings
from homeadl.recognition.recogniser import Label
from homeadl.recognition.silence import QUIET, Silence, is_telling, shows_someone

ASLEEP_AFTER = 5 * MINUTE

# The lead that an activity needs to take over, when its labels have a confidence of one half.
# Moving to another room is the surest sign of a change.
_NEW_ROOM = 30 * SECOND
_SAME_ROOM = 3 * MINUTE
_VAGUE = 4  # times as long for "other" and for passing the door
_LOSS = 0.5
_NO_BEDS = {RoomKind.KITCHEN, RoomKind.BATHROOM, RoomKind.ENTRANCE}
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

    def _forget(self, since: int = 0) -> None:
        self._state = State(since=since)
        self._silence: Silence | None = None
        self._heard = 0
        self._begun_in: RoomKind | None = None
        self._race = Race(_LOSS)
        self._overruled: set[str] = set()

    @property
    def state(self) -> State:
        """The state as of the last label or tick."""
        return self._state if self._deaf_since is None else State(since=self._deaf_since)

    def feed(self, labels: Iterable[Label]) -> None:
        """Take the next live labels."""
        for told in labels:
            event = told.event
            if event.time < self._now - QUIET:  # the clock was set back, or this is a backlog
                self._now = event.time
            self._pass(event.time)
            label = self._plausible(told)
            if not (self._silence.is_broken_by(label) if self._silence else is_telling(event)):
                continue
            self._silence, self._heard = Silence(label), self._now
            state = self._state
            if state.activity == UNKNOWN or (state.away and shows_someone(event)):
                self._become(label.activity, label.confidence)
            elif label.activity == state.activity and not self._overruled:
                self._state = replace(state, confidence=label.confidence)
            if event.sensor.room != self._state.room and shows_someone(event):
                self._state = replace(self._state, room=event.sensor.room)

    def tick(self, now: int, heard: bool = True) -> None:
        """Let time pass. ``heard`` is False while events could not reach us."""
        if heard:
            self._deaf_since = None
            self._pass(now)
        elif self._deaf_since is None:
            self._deaf_since = now
        elif now - self._deaf_since > QUIET and self._heard <= self._deaf_since:
            self._forget(self._deaf_since)  # too much may have happened since

    def correct(self, activity: str, now: int) -> None:
        """A person says what is happening. That stands until the labels show a new activity."""
        self._pass(now)
        overruled = {self._state.activity, *self._race.leads, *self._overruled}
        self._become(activity, 1.0)
        self._overruled = overruled

    def _plausible(self, label: Label) -> Label:
        """A lone event after a silence can look like turning over in bed, in whatever room."""
        falling_asleep = group_of(label.activity) == SLEEP != group_of(self._state.activity)
        if falling_asleep and label.event.sensor.room_kind in _NO_BEDS:
            return replace(label, activity=OTHER)
        return label

    def _pass(self, now: int) -> None:
        start, self._now = self._now, max(self._now, now)
        silence, silent = self._silence, self._now - self._heard
        if silence and silent > QUIET and silent > silence.longest:
            self._forget(self._now)
        elif silence and now > start:
            last, activity = silence.last, self._meaning(silence, silent)
            lead = self._race.run(activity, start, (now - start) * 2 * last.confidence)
            if activity == self._state.activity or activity in self._overruled:
                del self._race.leads[activity]
            elif activity != last.activity or lead.score >= self._needed(last):
                self._become(activity, last.confidence)
        state = self._state
        if group_of(state.activity) == SLEEP and not state.asleep:
            self._state = replace(state, asleep=self._now - state.since >= ASLEEP_AFTER)

    def _meaning(self, silence: Silence, silent: int) -> str:
        """At night, a shorter stillness in the bedroom is enough to mean sleep."""
        dozing = ASLEEP_AFTER <= silent < QUIET and silence.means(QUIET) == SLEEP
        if dozing and to_datetime(self._now, self._zone).hour in _NIGHT:
            return SLEEP
        return silence.means(silent)

    def _needed(self, label: Label) -> int:
        stayed = label.event.sensor.room_kind is self._begun_in
        alike = stayed or are_siblings(label.activity, self._state.activity)
        vague = label.activity == OTHER or group_of(label.activity) == DOOR
        return (_SAME_ROOM if alike else _NEW_ROOM) * (_VAGUE if vague else 1)

    def _become(self, activity: str, confidence: float) -> None:
        away = activity == AWAY
        asleep = self._state.asleep and group_of(activity) == SLEEP
        room = "" if away else self._state.room
        self._state = State(activity, self._now, room, confidence, asleep, away)
        self._begun_in = self._silence.last.event.sensor.room_kind if self._silence else None
        self._race = Race(_LOSS)
        self._overruled = set()
