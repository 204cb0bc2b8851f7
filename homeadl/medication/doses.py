"""What became of each scheduled dose."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from enum import StrEnum

from msgspec import Struct

from homeadl.medication.evidence import Intake, Source
from homeadl.medication.slots import Slot


class Status(StrEnum):
    """docs/medication.md gives the meaning of each."""

    UPCOMING = "upcoming"
    DUE = "due"
    OVERDUE = "overdue"
    TAKEN = "taken"
    EARLY = "early"
    LATE = "late"
    REPEATED = "repeated"
    PROBABLE = "probable"
    MISSED = "missed"
    UNKNOWN = "unknown"


CONFIRMED = frozenset({Status.TAKEN, Status.EARLY, Status.LATE, Status.REPEATED})


class Dose(Struct, frozen=True):
    """A slot as it stands at some time.

    ``doubt`` says why the dose could have gone unseen. ``needs_check`` means that the window is
    over and nothing settles the matter.
    """

    slot: Slot
    status: Status
    intakes: tuple[Intake, ...] = ()
    doubt: str = ""
    needs_check: bool = False

    @property
    def confirmed(self) -> bool:
        """There is direct evidence."""
        return self.status in CONFIRMED

    @property
    def direct(self) -> list[Intake]:
        return [intake for intake in self.intakes if intake.counts]

    @property
    def inferred(self) -> list[Intake]:
        """The intakes that the model saw, with or without direct evidence."""
        return [intake for intake in self.intakes if intake.has(Source.INFERRED)]

    @property
    def time(self) -> int | None:
        """When the evidence behind the status began, if that is known."""
        behind = self.direct or self.inferred
        return behind[0].time if behind and behind[0].timed else None

    @property
    def possibly_repeated(self) -> bool:
        """The model saw it twice, and no pill box says otherwise."""
        counted = any(intake.has(Source.PILLBOX) for intake in self.direct)
        return len(self.inferred) > 1 and not counted and self.status is not Status.REPEATED

    def can_confirm(self, now: int) -> bool:
        return not self.confirmed and now >= self.slot.earliest


class Week(Struct, frozen=True):
    """The statuses of one week, from its Monday."""

    monday: date
    counts: Counter[Status]

    @property
    def doses(self) -> int:
        """Those that are no longer simply waiting."""
        return self.counts.total() - self.counts[Status.UPCOMING] - self.counts[Status.DUE]

    @property
    def confirmed(self) -> int:
        return sum(self.counts[status] for status in CONFIRMED)

    @property
    def share(self) -> float | None:
        """Adherence. Neither a guess nor an unknown dose counts as taken."""
        return self.confirmed / self.doses if self.doses else None


class Report(Struct, frozen=True):
    """The doses of some days in time order, and the intakes that belong to none."""

    doses: list[Dose]
    unscheduled: list[Intake]

    @property
    def intakes(self) -> list[Intake]:
        return [intake for dose in self.doses for intake in dose.intakes] + self.unscheduled

    def weeks(self) -> list[Week]:
        counts: dict[date, Counter[Status]] = defaultdict(Counter)
        for dose in self.doses:
            counts[dose.slot.day - timedelta(dose.slot.day.weekday())][dose.status] += 1
        return [Week(monday, counts[monday]) for monday in sorted(counts)]
