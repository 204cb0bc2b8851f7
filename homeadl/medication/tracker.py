"""The one way to a dose's status. It keeps no state, so a restart can change nothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, timedelta, tzinfo
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from homeadl.events.times import day_bounds
from homeadl.medication.doses import CONFIRMED, Dose, Report, Status
from homeadl.medication.evidence import Evidence, Intake, Source, gather
from homeadl.medication.schedule import Schedule
from homeadl.medication.slots import Slot, in_order

TRUSTED_PRECISION = 0.9
TRUSTED_DOSES = 20


class HeldOut(Struct, frozen=True):
    """How many doses a model ``said`` on days it was not trained on, and how many were right."""

    said: int = 0
    right: int = 0

    @property
    def earns_trust(self) -> bool:
        return self.said >= TRUSTED_DOSES and self.right / self.said >= TRUSTED_PRECISION


def track(
    schedule: Schedule,
    zone: tzinfo,
    days: tuple[date, date],
    now: int,
    evidence: Iterable[Evidence],
    doubt: Callable[[Slot], str],
    *,
    held_out: HeldOut | None = None,
    fixed: Mapping[str, tuple[int, int]] | None = None,
) -> Report:
    """The doses from the first of ``days`` to the last, as they stand at ``now``.

    ``evidence`` must cover two more days on either side. ``fixed`` holds, by key, the windows that
    keep the times they had, should the home's zone have changed since.
    """
    first, last = days
    slots = _pin(schedule.slots(zone, first - timedelta(2), last + timedelta(2)), fixed or {})
    intakes = gather((piece for piece in evidence if piece.time <= now), slots)
    trusted_from = schedule.trusted_from if held_out and held_out.earns_trust else None
    doses, strays = [], list(intakes.get(None, ()))
    for slot in slots:
        own = intakes.get(slot, [])
        if schedule.is_paused(slot.closes):
            strays += own
        elif first <= slot.day <= last and not slot.withdrawn:
            trusted = trusted_from is not None and trusted_from < slot.closes and not slot.pillboxes
            doses.append(_judge(slot, own, now, doubt, trusted))
    start, end = day_bounds(first, zone)[0], day_bounds(last, zone)[1]
    strays = [i for i in strays if start <= i.time < end and _is_medicine(i, schedule)]
    return Report(doses, sorted(strays, key=attrgetter("time")))


def _pin(slots: list[Slot], fixed: Mapping[str, tuple[int, int]]) -> list[Slot]:
    for at, slot in enumerate(slots):
        if not slot.withdrawn and (window := fixed.get(slot.key)):
            slots[at] = replace(slot, opens=window[0], closes=window[1])
    return in_order(slots)


def _is_medicine(intake: Intake, schedule: Schedule) -> bool:
    """A cupboard is a pill box only while the schedule says so."""
    boxes = schedule.pillboxes_between(intake.time, intake.time)
    return intake.source is not Source.PILLBOX or intake.evidence[0].sensor in boxes


def _judge(
    slot: Slot, intakes: Sequence[Intake], now: int, doubt: Callable[[Slot], str], trusted: bool
) -> Dose:
    over = now >= slot.closes
    why = doubt(slot) if over else ""
    status = _by_evidence(slot, intakes) or _by_clock(slot, now, bool(why))
    settled = status in CONFIRMED or (status is Status.PROBABLE and trusted)
    return Dose(slot, status, tuple(intakes), why, over and not settled)


def _by_evidence(slot: Slot, intakes: Sequence[Intake]) -> Status | None:
    match [intake for intake in intakes if intake.counts]:
        case []:
            return Status.PROBABLE if any(not intake.dismissed for intake in intakes) else None
        case [intake] if intake.timed and intake.time < slot.opens:
            return Status.EARLY
        case [intake] if intake.timed and intake.time > slot.closes:
            return Status.LATE
        case [_]:
            return Status.TAKEN
        case _:
            return Status.REPEATED


def _by_clock(slot: Slot, now: int, doubted: bool) -> Status:
    if now < slot.closes:
        return Status.UPCOMING if now < slot.opens else Status.DUE
    if doubted:
        return Status.UNKNOWN
    return Status.OVERDUE if now < slot.deadline else Status.MISSED
