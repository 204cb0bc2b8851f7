"""What is wrong, said at the top of every page."""

from dataclasses import dataclass

from flask import redirect, url_for
from flask.typing import ResponseReturnValue

from homeadl.events import GapCause
from homeadl.events.times import NEVER
from homeadl.home.present import TROUBLE
from homeadl.store.facts import Fact
from homeadl.store.gaps import read_gaps
from homeadl.web import forms
from homeadl.web.visit import changing, site, visit
from homeadl.web.wording import when

TROUBLE_SEEN = Fact[frozenset[int]]("trouble_seen", frozenset[int], frozenset())
"""The times of the faults that a person has read and put away."""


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
    failing = [name for name, well in site().health().items() if not well and name != "broker"]
    if failing:
        text = f"This page may be out of date ({', '.join(failing)}). The log says why."
        found.append(Notice("Part of homeadl is not working", text))
    seen = TROUBLE_SEEN.get(db)
    return found + [
        Notice(f"Something went wrong ({when(time)})", text, url_for("dismiss", time=time))
        for time, text in TROUBLE.get(db)
        if time not in seen
    ]


def dismiss() -> ResponseReturnValue:
    """Put a fault away."""
    read = forms.field("time", forms.number)
    with changing() as db:
        listed = frozenset(time for time, _ in TROUBLE.get(db))
        TROUBLE_SEEN.set(db, listed & {read, *TROUBLE_SEEN.get(db)})
    return redirect(url_for("day.show"), 303)
