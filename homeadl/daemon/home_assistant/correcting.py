"""The select by which a person says what is really happening."""

from sqlalchemy import Connection

from homeadl.daemon.turn import Message, Part, Turn
from homeadl.errors import InputError
from homeadl.events import Span
from homeadl.events.activities import AWAY, UNKNOWN, spoken
from homeadl.events.times import MINUTE, SECOND
from homeadl.home.present import PRESENT
from homeadl.recognition.model import Model
from homeadl.store.corrections import add_correction, corrected_activities, undo_correction

REACH = 15 * MINUTE
"""A person speaks of now: "Read" at breakfast time does not relabel the night's sleep."""
SECOND_THOUGHTS = 30 * SECOND
"""Another choice this soon means that the first was a slip."""


def activities(db: Connection, model: Model) -> dict[str, str]:
    """Every activity that the home knows, by its name as people read it."""
    known = (*corrected_activities(db), AWAY, *model.activities)
    return {spoken(activity): activity for activity in known if activity != UNKNOWN}


class CorrectingSelect(Part):
    """Labels the current activity, back to its start but no further than ``REACH``."""

    def __init__(self, turn: Turn) -> None:
        self.topics = (turn.topic("home_assistant/correct"),)
        self._last: tuple[int, Span] | None = None

    def receive(self, turn: Turn, message: Message) -> None:
        if message.retained:
            return
        said, known = (
            message.payload[:1000].decode(errors="replace"),
            activities(turn.db, turn.model),
        )
        present = PRESENT.get(turn.db)
        if present.activity != UNKNOWN:
            known.setdefault(spoken(present.activity), present.activity)
        activity = known.get(spoken(said))
        if activity is None:
            raise InputError(f"{said[:40]!r} is none of the home's activities")
        start = min(max(present.since, turn.now - REACH), turn.now)
        if self._last and 0 <= turn.now - self._last[1].end + 1 < SECOND_THOUGHTS:
            undo_correction(turn.db, self._last[0])
            start = self._last[1].start
        span = Span(activity, start, turn.now + 1)
        self._last = add_correction(turn.db, span, turn.now), span
        turn.corrected = True
