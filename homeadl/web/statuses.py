"""How doses look. Every status has its own word and sign, and only direct evidence is green."""

from collections.abc import Callable
from typing import NamedTuple

from homeadl.medication import Dose, Intake, Status
from homeadl.medication.wording import describe, describe_intake
from homeadl.web.visit import visit


class Look(NamedTuple):
    word: str
    icon: str
    hue: str
    shape: str = ""


LOOKS = {
    Status.TAKEN: Look("Taken", "check", "good", "solid"),
    Status.EARLY: Look("Taken early", "early", "good", "solid"),
    Status.LATE: Look("Taken late", "late", "good", "solid"),
    Status.REPEATED: Look("Repeated", "twice", "bad", "solid"),
    Status.PROBABLE: Look("Probable", "roughly", "warn", "hollow"),
    Status.UNKNOWN: Look("Unknown", "unknown", "neutral", "hollow"),
    Status.MISSED: Look("Missed", "close", "bad", "solid"),
    Status.OVERDUE: Look("Overdue", "alert", "warn", "solid"),
    Status.DUE: Look("Due", "clock", "neutral"),
    Status.UPCOMING: Look("Upcoming", "dot", "neutral"),
}


def dose_text(dose: Dose) -> str:
    return describe(dose, visit().zone)


def intake_text(intake: Intake) -> str:
    return describe_intake(intake, visit().zone)


FILTERS: tuple[Callable[..., str], ...] = (dose_text, intake_text)
