"""A simulated home at a fixed moment, and a visitor to its pages."""

import shutil
from datetime import date

import pytest

from homeadl.demo import dose_windows
from homeadl.home.importing import import_events
from homeadl.home.schedule import set_windows
from homeadl.home.timeline import refresh_timeline
from homeadl.simulator import simulate
from homeadl.store import Store
from homeadl.store.facts import HEARTBEAT
from tests.web.visitor import NOW, ZONE, Visitor


@pytest.fixture(scope="session")
def furnished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web") / "home"
    events = [e for e in simulate(4, start=date(2024, 10, 26), zone=ZONE) if e.time < NOW]
    with Store(folder) as store:
        import_events(store, events, ZONE)
        refresh_timeline(store)
        with store.writing() as db:
            set_windows(db, dose_windows(), events[0].time)
            HEARTBEAT.set(db, NOW)
    return folder


@pytest.fixture
def visiting(furnished, tmp_path):
    """Makes visitors, with the settings given, to a copy of the home or to an empty one."""
    stores = []

    def visitor(empty=False, **settings):
        folder = tmp_path / ("empty" if empty else "home")
        if not empty and not folder.exists():
            shutil.copytree(furnished, folder)
        stores.append(Store(folder))
        return Visitor(stores[-1], **settings)

    yield visitor
    for store in stores:
        store.close()


@pytest.fixture
def visitor(visiting):
    return visiting()
