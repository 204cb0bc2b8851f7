"""What one request sees: the home, its zone and its present, through one steady transaction."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import date
from threading import Lock, Semaphore
from zoneinfo import ZoneInfo

from flask import current_app, flash, g, request
from sqlalchemy import Connection

from homeadl.events.times import day_of, wall_clock
from homeadl.home.zone import home_zone
from homeadl.settings import Settings
from homeadl.store import Store
from homeadl.store.facts import HEARTBEAT


@dataclass(frozen=True)
class Site:
    """What the daemon gives the page."""

    settings: Settings
    store: Store
    health: Callable[[], Mapping[str, bool]]
    wake: Callable[[], None]
    drawing: Lock = field(default_factory=Lock)
    """Pages are drawn in turn. Side by side they would be no faster, and crowd out labelling."""
    exporting: Semaphore = field(default_factory=lambda: Semaphore(2))
    """A slow download keeps its thread, and some must be left for pages and /health."""


@dataclass(frozen=True)
class Visit:
    """The home at the moment of one request. ``db`` is for reading."""

    db: Connection
    zone: ZoneInfo
    now: int
    today: date


def site() -> Site:
    """The site that the current request came to."""
    served: Site = current_app.extensions["site"]
    return served


def visit() -> Visit:
    """The current request's view. It opens at first use, so /health needs no database."""
    if "visit" not in g:
        settings = site().settings
        g.opened = ExitStack()
        if request.method == "GET":
            g.opened.enter_context(site().drawing)
        db = g.opened.enter_context(site().store.reading())
        zone = home_zone(db, settings.timezone)
        now = (settings.clock == "events" and HEARTBEAT.get(db)) or wall_clock()
        g.visit = Visit(db, zone, now, day_of(now, zone))
    current: Visit = g.visit
    return current


def end_visit(_error: BaseException | None) -> None:
    """Let go of the database."""
    if opened := g.pop("opened", None):
        opened.close()


@contextmanager
def changing() -> Iterator[Connection]:
    """A write. Labelling waits for it, so do nothing else inside."""
    with site().store.writing() as db:
        yield db


def tell(text: str, undo: str = "") -> None:
    """Say on the next page what was done. Posting to the address ``undo`` takes it back."""
    flash(text, undo)
