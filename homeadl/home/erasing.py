"""Deleting history: a span that a person wants gone, or events past the retention period."""

from homeadl.events import Gap, GapCause
from homeadl.events.times import EVER
from homeadl.home.present import PRESENT, SETTLING_FROM, Present
from homeadl.store import Store
from homeadl.store.backups import back_up, list_backups
from homeadl.store.corrections import erase_corrections
from homeadl.store.doses import erase_doses
from homeadl.store.episodes import replace_episodes
from homeadl.store.events import delete_events
from homeadl.store.facts import revise
from homeadl.store.gaps import add_gap


def erase(store: Store, start: int, end: int, now: int) -> int:
    """Remove all that is known of a time, from the backups too, and count the events gone."""
    erased = _delete(store, start, end, keep_labelled=False)
    with store.writing() as db:
        erase_corrections(db, start, end)
        erase_doses(db, start, end)
        replace_episodes(db, start, end, ())
        if start < now:  # so that the silence is not read as missed doses
            add_gap(db, Gap(GapCause.DAEMON, start, min(end, now)))
        if end > (SETTLING_FROM.get(db) or end):
            PRESENT.set(db, Present())
        revise(db)
    store.pragma("wal_checkpoint(TRUNCATE)")
    if old := list_backups(store.folder):
        back_up(store, reason="nightly")
        for backup in old:
            backup.unlink()
    return erased


def expire_events(store: Store, before: int) -> int:
    """Let old events go. Those that people labelled stay, as do episodes and dose records."""
    return _delete(store, EVER, before, keep_labelled=True)


def _delete(store: Store, start: int, end: int, *, keep_labelled: bool) -> int:
    total = 0
    while True:
        with store.writing() as db:
            deleted = delete_events(db, start, end, keep_labelled=keep_labelled)
        total += deleted
        if not deleted:
            return total
