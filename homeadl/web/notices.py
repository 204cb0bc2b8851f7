"""What is wrong, said at the top of every page."""

from dataclasses import dataclass

from flask import url_for

from homeadl.events import GapCause
from homeadl.events.times import NEVER
from homeadl.home.present import TROUBLE
from homeadl.store.facts import Fact
from homeadl.store.gaps import read_gaps
from homeadl.web.visit import site, visit
from homeadl.web.wording import when

TROUBLE_SEEN = Fact[tuple[tuple[int, str], ...]]("trouble_seen", TROUBLE.shape, ())
"""The faults that a person has read and put away."""


@dataclass(frozen=True)
class Notice:
    """``dismiss`` is the address that puts it away, if it does not go by itself."""

    title: str
    text: str
    dismiss: str = ""


def notices() -> list[Notice]:
    """Whatever makes the page less than true now, then faults that nobody has read of yet."""
    db = visit().db
    found = []
    for gap in read_gaps(db, NEVER, NEVER):
        if gap.cause in (GapCause.BROKER, GapCause.SOURCE):
            who = gap.subject or "the MQTT broker"
            text = f"Nothing from {who} since {when(gap.start)}. Check that it is running."
            found.append(Notice("The sensors are not being heard", text))
    failing = [name for name, well in site().health().items() if not well]
    if failing and not found:
        text = f"This page may be out of date ({', '.join(failing)}). Its log says why."
        found.append(Notice("Part of homeadl is not working", text))
    seen = TROUBLE_SEEN.get(db)
    return found + [
        Notice(f"Something went wrong ({when(time)})", text, url_for("dismiss"))
        for time, text in TROUBLE.get(db)
        if (time, text) not in seen
    ]
