"""The home's time zone."""

from zoneinfo import ZoneInfo

from sqlalchemy import Connection
from tzlocal import get_localzone_name

from homeadl.events.times import zone_named
from homeadl.store.facts import ZONE


def home_zone(db: Connection, given: str | None = None) -> ZoneInfo:
    """The zone that was given, or else the one that the home has had, or else the machine's."""
    return zone_named(given or ZONE.get(db) or get_localzone_name() or "UTC")


def keep_zone(db: Connection, given: str | None = None) -> ZoneInfo:
    """Settle the home's zone, so that every command reads its days alike."""
    zone = home_zone(db, given)
    if zone.key != ZONE.get(db):
        ZONE.set(db, zone.key)
    return zone
