"""The payload of the event topic: one CASAS line, or the same as JSON."""

from datetime import UTC, tzinfo
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from homeadl.errors import InputError
from homeadl.events import Event, SensorKind
from homeadl.events.names import one_word
from homeadl.events.sensors import describe_sensor
from homeadl.events.times import SECOND, iso
from homeadl.sources.casas import WallClock, normal_value, parse_line, parse_time

LARGEST_PAYLOAD = 4096

_KIND_NAMED = {
    **{kind.value: kind for kind in SensorKind},
    **dict.fromkeys(("occupancy", "presence"), SensorKind.MOTION),
    **dict.fromkeys(("contact", "opening", "window"), SensorKind.DOOR),
    **dict.fromkeys(("switch", "plug", "power"), SensorKind.APPLIANCE),
    **dict.fromkeys(("temperature", "battery", "illuminance", "humidity"), SensorKind.AMBIENT),
}


class _Payload(Struct, omit_defaults=True):
    sensor: str
    value: str | bool | int | float
    time: str | Annotated[float, Meta(ge=0, lt=7e9)] | None = None
    room: str | None = None
    kind: str | None = None
    label: str | None = None
    repeat: Annotated[int, Meta(ge=0, lt=2**31)] = 0


_DECODER = msgspec.json.Decoder(_Payload)


def read_message(payload: bytes, clock: WallClock, received: int | None) -> Event:
    """The event in a payload. JSON without a time happened when it was ``received``, if known.

    >>> payload = b'{"time": 60, "sensor": "Stove", "room": "Kitchen", "value": true}'
    >>> event = read_message(payload, WallClock(UTC), None)
    >>> event.time, event.sensor.name, event.value
    (60000000, 'Kitchen/Stove', 'ON')
    """
    if len(payload) > LARGEST_PAYLOAD:
        raise InputError(f"the payload is over {LARGEST_PAYLOAD} bytes; send one event at a time")
    try:
        text = payload.decode("utf-8-sig").strip()
        if not text.startswith("{"):
            return parse_line(text, clock)
        said = _DECODER.decode(text)
    except (UnicodeDecodeError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"the payload is no event: {error}") from error
    if isinstance(said.time, str):
        time = parse_time(said.time, clock)
    elif said.time is not None:
        time = round(said.time * SECOND)
    elif received is not None:
        time = received
    else:
        raise InputError("a retained event needs a time")
    value = normal_value(str(said.value))
    kind = _KIND_NAMED.get((said.kind or "").lower())
    sensor = describe_sensor(said.sensor, value, said.room or "", kind)
    return Event(time, sensor, value, one_word(said.label) if said.label else None, said.repeat)


def write_message(event: Event, zone: tzinfo | None) -> bytes:
    """The payload that ``read_message`` turns back into ``event``.

    Without a zone the time goes as a bare clock reading, for the daemon to place in its own.
    """
    time = iso(event.time, zone) if zone else iso(event.time, UTC).removesuffix("+00:00")
    sensor = event.sensor
    return msgspec.json.encode(
        _Payload(
            sensor.name,
            event.value,
            time,
            sensor.room or None,
            sensor.kind,
            event.label,
            event.repeat,
        )
    )
