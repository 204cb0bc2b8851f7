"""The current activity: steadied, corrected by people, stored and published."""

from collections.abc import Sequence

from msgspec import structs

from homeadl.daemon.turn import Turn
from homeadl.events import Episode, GapCause
from homeadl.events.times import EVER, HOUR, MINUTE, SECOND, iso
from homeadl.home.present import PRESENT, Present
from homeadl.recognition.recogniser import SETTLE, Label
from homeadl.recognition.state import Steadier
from homeadl.store.corrections import last_ongoing
from homeadl.store.gaps import read_gaps


class Activity:
    """Turns live labels into ``turn.present`` and the retained activity topic."""

    def __init__(self, turn: Turn) -> None:
        self._steadier = Steadier(turn.zone)
        self._present = self._saved = PRESENT.get(turn.db)
        stops = (gap for gap in read_gaps(turn.db, turn.now - 1) if gap.cause is GapCause.DAEMON)
        if not self._saved.since or any(turn.now - gap.start > SETTLE for gap in stops):
            self._present = Present(since=turn.now)
        self._payload = _payload(self._present, turn)
        self._saved_at = self._heard_at = EVER
        self._followed = self._due = last_ongoing(turn.db, turn.now)

    def feed(self, live: Sequence[Label]) -> None:
        for label in live:
            self._heard_at = label.event.time
            self._correct(self._heard_at)
            self._steadier.feed([label])

    def relive(self, turn: Turn, live: Sequence[Label]) -> None:
        """On the events clock a turn may span hours, and every change in them is published."""
        unsent: list[dict[str, str]] = []
        for label in live:
            self._steadier.tick(label.event.time)
            unsent += self._follow(turn, label.event.time)
            self.feed([label])
            unsent += self._follow(turn, label.event.time)
        for payload in unsent[:-1]:  # the last is retained when the turn ends
            turn.publish(turn.topic("activity"), payload)

    def follow_corrections(self, turn: Turn) -> bool:
        """A correction of the present is what is happening. False if one that we took is undone."""
        said, followed = last_ongoing(turn.db, turn.now), self._followed
        if said and (not followed or said[0] >= followed[0]):
            if said != followed:
                self._followed = self._due = said
            return True
        return followed is None

    def _correct(self, now: int) -> None:
        if self._due and self._due[0] <= now:
            made, activity = self._due
            self._steadier.correct(activity, made)
            self._due = None

    def advance(self, turn: Turn) -> None:
        # A backlog is history by now: automations must not be walked through it.
        if turn.now and (turn.caught_up or turn.now - self._heard_at < MINUTE or turn.corrected):
            self._correct(turn.now + MINUTE)
            self._steadier.tick(turn.now, self._is_heard(turn))
            self._follow(turn, turn.now)
        present = turn.present = self._present
        turn.show(turn.topic("activity"), self._payload)
        surer_only = structs.replace(present, confidence=self._saved.confidence) == self._saved
        if present != self._saved and (not surer_only or turn.now - self._saved_at > 10 * SECOND):
            self._saved, self._saved_at = present, turn.now
            PRESENT.set(turn.db, present)

    def _follow(self, turn: Turn, now: int) -> list[dict[str, str]]:
        """Take over the steadier's state, and return the new payload if the activity changed."""
        before, state = self._present, self._steadier.state
        since, recent = before.since, before.recent
        if changed := state.activity != before.activity or since > now + HOUR:
            since = state.since if since < state.since <= now else now
            recent = _recent(before, self._payload["room"], since)
        self._present = Present(
            state.activity, since, state.room, state.confidence, state.asleep, state.away, recent
        )
        if changed:
            self._payload = _payload(self._present, turn)
        return [self._payload] if changed else []

    def _is_heard(self, turn: Turn) -> bool:
        """Deaf once the broker or a source is lost, unless events have come since all the same."""
        return not any(
            gap.cause in (GapCause.BROKER, GapCause.SOURCE) and gap.start > self._heard_at
            for gap in turn.gaps.current.values()
        )


def _payload(present: Present, turn: Turn) -> dict[str, str]:
    since = iso(present.since, turn.zone)
    return {"activity": present.activity, "since": since, "room": present.room}


def _recent(ended: Present, begun_in: str, now: int) -> tuple[Episode, ...]:
    """The last hour's activities, which stand in for episodes until those have settled."""
    last = Episode(ended.activity, ended.since, now, begun_in, ended.confidence)
    return tuple(e for e in (*ended.recent, last) if now - HOUR < e.end <= now and e.start < e.end)
