"""Changes to a sensor that touch its history. Each goes in short transactions."""

from homeadl.errors import InputError
from homeadl.events import RoomKind, SensorKind
from homeadl.events.names import one_word
from homeadl.home.models import relabel_lately
from homeadl.store import Store
from homeadl.store.events import EVENTS_A_COMMIT, event_ids, last_id, move_events
from homeadl.store.sensors import Registry


def edit_sensor(store: Store, name: str, room: str, room_kind: RoomKind, kind: SensorKind) -> None:
    """A person's word on a sensor's room and kind; the last week is labelled again with it."""
    with store.writing() as db:
        Registry(db).edit(db, name, one_word(room) if room.strip() else "", room_kind, kind)
        relabel_lately(db)


def ignore_sensor(store: Store, name: str, ignored: bool = True) -> None:
    """Leave a sensor out of every label, or take it back in."""
    with store.writing() as db:
        Registry(db).ignore(db, name, ignored)
        relabel_lately(db)


def replace_sensor(store: Store, old: str, new: str) -> None:
    """``new`` is ``old`` renamed or swapped: they become one sensor with one history."""
    _pass_on(store, new, old)


def forget_sensor(store: Store, name: str) -> None:
    """Delete a sensor with all its events."""
    _pass_on(store, name, None)


def _pass_on(store: Store, name: str, heir_name: str | None) -> None:
    with store.reading() as db:
        registry = Registry(db)
        gone, heir = registry.named(name), registry.named(heir_name) if heir_name else None
        if gone is heir:
            raise InputError(f"{heir_name!r} and {name!r} are the same sensor already")
        ids, searched = event_ids(db, gone), last_id(db)
    for at in range(0, len(ids), EVENTS_A_COMMIT):
        with store.writing() as db:
            move_events(db, ids[at : at + EVENTS_A_COMMIT], gone, heir)
    with store.writing() as db:
        move_events(db, event_ids(db, gone, after=searched), gone, heir)
        Registry(db).remove(db, gone.id, heir.id if heir else None)
        relabel_lately(db)
