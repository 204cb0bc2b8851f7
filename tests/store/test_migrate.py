import shutil
import sqlite3
from contextlib import closing
from importlib import import_module
from pkgutil import iter_modules

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import homeadl.store
from homeadl.errors import StoreError
from homeadl.store import Store, database, migrate
from homeadl.store.backups import list_backups
from homeadl.store.facts import ZONE
from homeadl.store.schema import FORMAT, metadata

NEXT = """
from alembic import op
revision, down_revision = "next", "{format}"
def upgrade():
    op.execute("ALTER TABLE events ADD COLUMN extra TEXT")
    op.execute("{then}")
"""


def dump(store):
    with closing(sqlite3.connect(store.folder.database)) as connection:
        return list(connection.iterdump())


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "home") as store, store.writing() as db:
        ZONE.set(db, "Europe/Berlin")
    return store


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Pretend to be a later homeadl, with one more migration."""

    def install(then):
        scripts = shutil.copytree(migrate.SCRIPTS, tmp_path / "migrations")
        (scripts / "versions" / "next.py").write_text(NEXT.format(format=FORMAT, then=then))
        monkeypatch.setattr(migrate, "SCRIPTS", scripts)
        monkeypatch.setattr(database, "FORMAT", "next")

    return install


def test_the_migrations_make_the_tables_that_the_code_describes(store):
    for module in iter_modules(homeadl.store.__path__):
        import_module(f"homeadl.store.{module.name}")
    with store.reading() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []
        assert database.format_of(db) == FORMAT


def test_an_upgrade_is_backed_up_first_and_an_older_homeadl_then_refuses(
    store, release, monkeypatch
):
    release("SELECT 1")
    with Store(store.folder.path) as upgraded, upgraded.reading() as db:
        assert (database.format_of(db), ZONE.get(db)) == ("next", "Europe/Berlin")
    assert len(list_backups(store.folder, f"format-{FORMAT}")) == 1
    monkeypatch.undo()
    before = dump(store)
    with pytest.raises(StoreError, match="from a newer homeadl"):
        Store(store.folder.path)
    assert dump(store) == before


def test_a_failed_upgrade_changes_nothing(store, release):
    release("DROP TABLE no_such_table")
    before = dump(store)
    with pytest.raises(StoreError, match=r"no_such_table.*nothing was changed"):
        Store(store.folder.path)
    assert dump(store) == before


def test_the_folder_is_for_its_owner_alone(store):
    with store.writing() as db:
        ZONE.set(db, "UTC")
    shared = [
        f for f in (store.folder.path, *store.folder.path.rglob("*")) if f.stat().st_mode & 0o077
    ]
    assert shared == []
