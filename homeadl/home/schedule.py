"""The home's medication schedule, and changing it."""

from collections.abc import Sequence

from msgspec.structs import replace
from sqlalchemy import Connection

from homeadl.errors import InputError
from homeadl.medication import Schedule, Window
from homeadl.medication.evidence import CLOCK_SET
from homeadl.medication.tracker import HeldOut
from homeadl.medication.windows import find_pillbox
from homeadl.store.doses import reopen_doses
from homeadl.store.facts import Fact
from homeadl.store.sensors import Registry

SCHEDULE = Fact("schedule", Schedule, Schedule())
HELD_OUT = Fact("held_out_doses", HeldOut, HeldOut())
"""The record of the model that the daemon serves."""


def read_schedule(db: Connection, registry: Registry | None = None) -> Schedule:
    return with_sensor_names(SCHEDULE.get(db), registry or Registry(db))


def with_sensor_names(schedule: Schedule, registry: Registry) -> Schedule:
    """Each pill box under the name that its events carry, once it has been heard."""
    known = registry.by_name
    found = {box: find_pillbox(box, known) for box in schedule.pillboxes_between()}
    names = {box: known[name].sensor.name for box, name in found.items() if name}
    return schedule.naming(lambda box: names.get(box, box))


def set_windows(
    db: Connection, windows: Sequence[Window], now: int, since: int | None = None
) -> None:
    """Make these the doses, from now on or from ``since``. None at all ends the schedule."""
    schedule = read_schedule(db)
    if now < CLOCK_SET <= (schedule.since or 0):
        raise InputError("the clock is not set, so past days would be rewritten; set it first")
    if since is not None and since > now > CLOCK_SET:
        raise InputError("a schedule cannot begin later than now; pause it until that day instead")
    SCHEDULE.set(db, schedule.changed(windows, now, since))
    if since is not None:
        reopen_doses(db, since)


def use_pillbox(db: Connection, sensor: str, now: int, used: bool = True) -> None:
    """Make a sensor a pill box for every dose, or for none."""
    windows = read_schedule(db).windows
    if not windows:
        raise InputError("there are no doses yet; set the schedule first")
    others = [tuple(box for box in window.pillboxes if box != sensor) for window in windows]
    changed = [
        replace(window, pillboxes=boxes + (sensor,) * used)
        for window, boxes in zip(windows, others, strict=True)
    ]
    set_windows(db, changed, now)


def pause(db: Connection, now: int, start: int | None = None, end: int | None = None) -> None:
    """Expect no dose from ``start``, or now, until ``end``, or further notice."""
    SCHEDULE.set(db, SCHEDULE.get(db).paused(now, start, end))


def resume(db: Connection, now: int) -> None:
    SCHEDULE.set(db, SCHEDULE.get(db).resumed(now))


def trust_probable(db: Connection, now: int, trusting: bool) -> None:
    """Let a guess silence the reminder, for as long as ``held_out_doses`` earns that."""
    SCHEDULE.set(db, replace(SCHEDULE.get(db), trusted_from=now if trusting else None))


def held_out_doses(db: Connection) -> HeldOut:
    """How well the serving model found this home's doses on days that it was not trained on."""
    return HELD_OUT.get(db)
