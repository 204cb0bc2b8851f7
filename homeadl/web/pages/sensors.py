"""Sensors: when each was last heard, where it is and what it is for."""

from collections import defaultdict

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from homeadl.errors import InputError
from homeadl.events import RoomKind, SensorKind
from homeadl.events.rooms import guess_room_kind
from homeadl.events.times import NEVER
from homeadl.home.present import REFUSED
from homeadl.home.schedule import read_schedule, use_pillbox
from homeadl.home.sensors import edit_sensor, ignore_sensor, replace_sensor
from homeadl.home.silence import silent_sensors
from homeadl.store.gaps import read_gaps
from homeadl.store.sensors import KnownSensor, Registry
from homeadl.web import forms
from homeadl.web.visit import changing, site, tell, visit

ROOMS = {
    RoomKind.BEDROOM: "Bedroom",
    RoomKind.BATHROOM: "Bathroom",
    RoomKind.KITCHEN: "Kitchen",
    RoomKind.DINING: "Dining room",
    RoomKind.LIVING: "Living room",
    RoomKind.OFFICE: "Study",
    RoomKind.ENTRANCE: "Entrance",
    RoomKind.HALL: "Hall or stairs",
    RoomKind.OTHER: "Other",
}
KINDS = {
    SensorKind.MOTION: "Motion",
    SensorKind.DOOR: "Door or lid",
    SensorKind.LIGHT: "Light",
    SensorKind.APPLIANCE: "Appliance",
    SensorKind.MEDIA: "TV or radio",
    SensorKind.BED: "Bed",
    SensorKind.VIBRATION: "Vibration",
    SensorKind.ITEM: "Item on a shelf",
    SensorKind.AMBIENT: "Ambient reading",
}

pages = Blueprint("sensors", __name__, url_prefix="/sensors")
pages.context_processor(lambda: {"ROOMS": ROOMS, "KINDS": KINDS})


@pages.get("")
def show() -> ResponseReturnValue:
    here = visit()
    registry = Registry(here.db)
    rooms = defaultdict(list)
    for known in registry.by_id.values():
        rooms[known.sensor.room].append(known)
    return render_template(
        "sensors.html",
        rooms=sorted(rooms.items()),
        count=len(registry.by_id),
        silent=silent_sensors(registry, read_gaps(here.db, NEVER, NEVER), here.now),
        pillboxes=read_schedule(here.db).pillboxes,
        refused=REFUSED.get(here.db),
    )


@pages.get("/one")
def ask() -> ResponseReturnValue:
    db = visit().db
    registry = Registry(db)
    known = _asked_for(registry)
    everyone = [other.sensor for other in registry.by_id.values()]
    return render_template(
        "sensor.html",
        known=known,
        schedule=read_schedule(db),
        rooms=sorted({sensor.room for sensor in everyone} - {""}),
        others=[sensor.name for sensor in everyone if sensor != known.sensor],
    )


@pages.post("/one")
def save() -> ResponseReturnValue:
    room, room_kind = forms.field("room", str), forms.field("room_kind", RoomKind)
    sensor = _asked_for(Registry(visit().db)).sensor
    if room_kind is RoomKind.OTHER and not sensor.room:  # a first room tells its own kind
        room_kind = guess_room_kind(room)
    edit_sensor(site().store, sensor.name, room, room_kind, forms.field("kind", SensorKind))
    return _done("Saved. The last week is being labelled again")


@pages.post("/ignore")
def ignore() -> ResponseReturnValue:
    name, ignored = _name(), bool(forms.field("ignored", int))
    ignore_sensor(site().store, name, ignored)
    undo = url_for(".ignore", sensor=name, ignored=int(not ignored))
    return _done("Sensor ignored" if ignored else "Sensor in use again", undo)


@pages.post("/pillbox")
def pillbox() -> ResponseReturnValue:
    name, used, now = _name(), bool(forms.field("used", int)), visit().now
    with changing() as db:
        use_pillbox(db, name, now, used)
    return _done("It is now a pill box for every dose" if used else "It is no longer a pill box")


@pages.post("/replace")
def replace() -> ResponseReturnValue:
    successor = forms.field("successor", str)
    if not successor:
        raise InputError("choose the sensor that took its place")
    replace_sensor(site().store, _name(), successor)
    return _done("The two are now one sensor, with one history")


def _asked_for(registry: Registry) -> KnownSensor:
    return registry.named(forms.field("sensor", str))


def _name() -> str:
    return _asked_for(Registry(visit().db)).sensor.name


def _done(text: str, undo: str = "") -> ResponseReturnValue:
    tell(text, undo)
    return redirect(url_for(".show"), 303)
