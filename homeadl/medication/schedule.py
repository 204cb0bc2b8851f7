"""The schedule with its whole history, so that a change never rewrites a past day."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta, tzinfo
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from homeadl.errors import InputError
from homeadl.events.times import DAY, EVER, NEVER, day_bounds
from homeadl.medication.slots import REACH, Slot, in_order
from homeadl.medication.windows import Window, check_windows


class Plan(Struct, frozen=True):
    """The windows in force from ``since``, as a person saved them at ``made``."""

    since: int
    made: int
    windows: tuple[Window, ...]


class Pause(Struct, frozen=True):
    """A holiday or a stay in hospital. ``end`` is None until further notice."""

    start: int
    end: int | None = None

    def holds(self, moment: int) -> bool:
        return self.start <= moment < (self.end or NEVER)


class Schedule(Struct, frozen=True):
    """Every plan, oldest first. From ``trusted_from`` a good guess may silence a reminder."""

    plans: tuple[Plan, ...] = ()
    pauses: tuple[Pause, ...] = ()
    trusted_from: int | None = None

    @property
    def trusting(self) -> bool:
        return self.trusted_from is not None

    @property
    def windows(self) -> tuple[Window, ...]:
        return self.plans[-1].windows if self.plans else ()

    @property
    def pillboxes(self) -> set[str]:
        return _pillboxes(self.plans[-1:])

    @property
    def since(self) -> int | None:
        return self.plans[0].since if self.plans else None

    def pillboxes_between(self, start: int = EVER, end: int = NEVER) -> set[str]:
        """The sensors that were pill boxes at some time from ``start`` to ``end``."""
        return _pillboxes(self._between(start, end))

    def is_paused(self, moment: int) -> bool:
        return any(pause.holds(moment) for pause in self.pauses)

    def pause_at(self, now: int) -> Pause | None:
        """The pause that is running or still to come."""
        return next((pause for pause in self.pauses if (pause.end or NEVER) > now), None)

    def changed(self, windows: Sequence[Window], now: int, since: int | None = None) -> "Schedule":
        """With other windows from now on, or from ``since``."""
        check_windows(windows)
        plan = Plan(now if since is None else since, now, tuple(sorted(windows, key=_OPENS)))
        return replace(self, plans=(*(old for old in self.plans if old.since < plan.since), plan))

    def paused(self, now: int, start: int | None = None, end: int | None = None) -> "Schedule":
        """With this pause in place of any that is not over. The past cannot be paused."""
        start = max(now, start or now)
        if end is not None and end <= start:
            raise InputError("a pause must end after now, and after its start; choose a later end")
        return replace(self, pauses=(*self.resumed(now).pauses, Pause(start, end)))

    def resumed(self, now: int) -> "Schedule":
        begun = (pause for pause in self.pauses if pause.start < now)
        return replace(self, pauses=tuple(Pause(p.start, min(p.end or now, now)) for p in begun))

    def naming(self, sensor: Callable[[str], str]) -> "Schedule":
        """With every pill box under the name that ``sensor`` gives it."""

        def renamed(window: Window) -> Window:
            return replace(window, pillboxes=tuple(map(sensor, window.pillboxes)))

        plans = (replace(plan, windows=tuple(map(renamed, plan.windows))) for plan in self.plans)
        return replace(self, plans=tuple(plans))

    def slots(self, zone: tzinfo, first: date, last: date) -> list[Slot]:
        """The slots of these days in time order, even if paused or withdrawn."""
        days = (first + timedelta(n) for n in range((last - first).days + 1))
        return in_order(slot for day in days for slot in self._slots_on(day, zone))

    def _slots_on(self, day: date, zone: tzinfo) -> list[Slot]:
        """A change leaves alone the windows that have closed, and brings in none that has."""
        start, end = day_bounds(day, zone)
        slots: list[Slot] = []
        withdrawn: list[Slot] = []
        for plan in self._between(start - REACH, end + DAY):
            planned = list(_slots_of(plan, day, zone))
            # A dose that moves to an hour already past is still wanted today, at its old hour.
            moved_back = {slot.name for slot in planned if slot.closes <= plan.since}
            kept = [s for s in slots if s.closes <= plan.since or s.name in moved_back]
            withdrawn += [replace(slot, until=plan.since) for slot in slots if slot not in kept]
            slots = kept + [
                slot
                for slot in planned
                if slot.closes > plan.since
                and not any(slot.has_name_of(old) or slot.overlaps(old) for old in kept)
            ]
        return slots + withdrawn

    def _between(self, start: int, end: int) -> Sequence[Plan]:
        after = bisect_right(self.plans, start, key=_SINCE)
        return self.plans[max(after - 1, 0) : bisect_right(self.plans, end, key=_SINCE)]


_OPENS, _SINCE = attrgetter("opens"), attrgetter("since")


def _pillboxes(plans: Sequence[Plan]) -> set[str]:
    return {box for plan in plans for window in plan.windows for box in window.pillboxes}


def _slots_of(plan: Plan, day: date, zone: tzinfo) -> Iterator[Slot]:
    for window in plan.windows:
        if day.weekday() in window.weekdays:
            opens, closes = window.on(day, zone)
            yield Slot(day, window.name, opens, closes, window.pillboxes, plan.made, plan.since)
