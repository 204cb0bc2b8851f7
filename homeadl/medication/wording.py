"""Doses in words. We know only what sensors saw, so people are asked to check, never to take."""

from datetime import tzinfo

from homeadl.events.times import day_of, to_datetime
from homeadl.medication.doses import Dose, Status
from homeadl.medication.evidence import NO_DOSE, Intake, Source

_SENTENCES = {
    Status.UPCOMING: "Due from {opens} to {closes}.",
    Status.DUE: "Due now, until {closes}. Not confirmed yet.",
    Status.OVERDUE: "Not confirmed, please check. It was due by {closes}.",
    Status.TAKEN: "{how}.",
    Status.EARLY: "{how}, before the window opened at {opens}.",
    Status.LATE: "{how}, after the window closed at {closes}.",
    Status.REPEATED: "Recorded more than once, please check. {how}.",
    Status.PROBABLE: "Not confirmed, please check. Movement at {time} looked like a dose.",
    Status.MISSED: "Not confirmed, please check. Nothing was seen by three hours after {closes}.",
    Status.UNKNOWN: "Not confirmed, please check. It may have been taken unseen: {doubt}.",
}


def clock(moment: int, zone: tzinfo) -> str:
    return f"{to_datetime(moment, zone):%H:%M}"


def describe(dose: Dose, zone: tzinfo) -> str:
    """What is known of a dose."""
    text = _SENTENCES[dose.status].format(
        opens=clock(dose.slot.opens, zone),
        closes=clock(dose.slot.closes, zone),
        time=clock(dose.time or 0, zone),
        how=". ".join(describe_intake(intake, zone) for intake in dose.direct),
        doubt=dose.doubt,
    )
    if dose.status is Status.MISSED and not dose.slot.pillboxes:
        text += " It may still have been taken: motion sensors overlook many doses."
    if dose.possibly_repeated:
        times = " and ".join(clock(intake.time, zone) for intake in dose.inferred)
        text += f" Possibly repeated, going only by movement at {times}."
    return text


def describe_intake(intake: Intake, zone: tzinfo) -> str:
    """What was seen or said, without a full stop."""
    first = intake.evidence[0]
    when = f"at {clock(intake.time, zone)}" if intake.timed else "afterwards"
    if first.source is Source.INFERRED:
        return f"Movement {when} looked like a dose"
    if first.source is Source.PILLBOX:
        confirmed = " and confirmed" if intake.has(Source.CONFIRMED) else ""
        return f"Pill box opened {when}{confirmed}{' (not counted)' if intake.dismissed else ''}"
    delayed = " (delayed, so its dose is not known)" if first.dose == NO_DOSE else ""
    return f"Confirmed {when}{' (undone)' if intake.dismissed else delayed}"


def message(dose: Dose, zone: tzinfo, now: int) -> str:
    """What is known of a dose, for someone who sees nothing else."""
    name, day = dose.slot.name, dose.slot.day
    when = "" if day == day_of(now, zone) else f" of {day:%A}"
    return f"{name[:1].upper()}{name[1:]} dose{when}: {describe(dose, zone)}"
