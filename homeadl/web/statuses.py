"""How doses look. Every status has its own word and sign, and only direct evidence is green."""

from collections.abc import Callable, Iterable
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
PERHAPS_MISSED = Look("Perhaps missed", "close", "bad", "hollow")


def look_of(dose: Dose) -> Look:
    """Without a pill box a miss is a guess too, and is drawn as one."""
    guess = dose.status is Status.MISSED and not dose.slot.pillboxes
    return PERHAPS_MISSED if guess else LOOKS[dose.status]


def looks_among(doses: Iterable[Dose]) -> list[Look]:
    """What a key to these doses must explain."""
    used = set(map(look_of, doses))
    return [look for look in (*LOOKS.values(), PERHAPS_MISSED) if look in used]


def dose_text(dose: Dose) -> str:
    return describe(dose, visit().zone)


def intake_text(intake: Intake) -> str:
    return describe_intake(intake, visit().zone)


FILTERS: tuple[Callable[..., object], ...] = (dose_text, intake_text, look_of)
