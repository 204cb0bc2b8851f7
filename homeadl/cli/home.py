"""Opening the home that the command line names."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from homeadl.home.zone import home_zone
from homeadl.settings import load_settings
from homeadl.store import Store


@contextmanager
def open_home(
    config: Path | None, data_dir: Path | None, timezone: str | None = None, *, create: bool = False
) -> Iterator[tuple[Store, ZoneInfo]]:
    """The home's store and its zone."""
    settings = load_settings(config, data_dir=data_dir, timezone=timezone)
    with Store(settings.data_dir, create=create) as store:
        with store.reading() as db:
            zone = home_zone(db, settings.timezone)
        yield store, zone


def chosen_home() -> AbstractContextManager[tuple[Store, ZoneInfo]]:
    """The home of a command that has ``options.home``."""
    given = click.get_current_context().meta
    return open_home(given.get("homeadl.config"), given.get("homeadl.data_dir"))
