"""What the daemon last said of the present, kept for the web page and for its own restart."""

import logging

from msgspec import Struct
from sqlalchemy import Connection

from homeadl.events import Episode
from homeadl.events.activities import UNKNOWN
from homeadl.store.facts import Fact

log = logging.getLogger(__name__)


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


def report_trouble(db: Connection, now: int, text: str) -> None:
    """Say it in the log, and keep it for the page and for ``homeadl doctor``."""
    log.error("%s", text)
    TROUBLE.set(db, (*TROUBLE.get(db)[-4:], (now, text)))
