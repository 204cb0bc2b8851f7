"""What the daemon last said of the present, kept for the web page and for its own restart."""

from msgspec import Struct

from homeadl.events import Episode
from homeadl.events.activities import UNKNOWN
from homeadl.store.facts import Fact


class Present(Struct, frozen=True):
    """The steadied activity. ``recent`` holds the ones before it that have not yet settled."""

    activity: str = UNKNOWN
    since: int = 0
    room: str = ""
    confidence: float = 0.0
    asleep: bool = False
    away: bool = False
    recent: tuple[Episode, ...] = ()


PRESENT = Fact("present", Present, Present())

SETTLING_FROM = Fact[int | None]("settling_from", int | None, None)
"""The daemon writes the episodes from this time on; earlier ones are the worker's."""

TROUBLE = Fact[tuple[tuple[int, str], ...]]("trouble", tuple[tuple[int, str], ...], ())
"""The latest faults that homeadl got round by itself, with their times: people must be told."""

REFUSED = Fact("refused", tuple[int, str], (0, ""))
"""How many messages were malformed or over a limit, and the cause of the last."""
