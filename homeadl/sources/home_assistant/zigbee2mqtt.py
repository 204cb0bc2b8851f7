"""Zigbee2MQTT: each message repeats all that is cached of a device, whether or not it is alive.

A sensor is named as Home Assistant would name its entity, so that imported history joins up.
"""

from typing import Any

import msgspec
from msgspec import Struct

from homeadl.errors import InputError
from homeadl.events.names import LONGEST_NAME
from homeadl.events.times import SECOND
from homeadl.sources.home_assistant.entities import Entity, meaning, slug
from homeadl.sources.home_assistant.levels import News, Reading
from homeadl.sources.home_assistant.payloads import decode, time_of

LARGEST_STATE = 65_536
LARGEST_DEVICE_LIST = 8_000_000
MOST_DEVICES = 5000

# Seconds from each program's start to the replay of the cache.
_REPLAY_AFTER_BRIDGE = (0, 10)
_REPLAY_AFTER_HOME_ASSISTANT = (28, 40)
_CLASSES = {
    "occupancy": "occupancy",
    "presence": "occupancy",
    "contact": "door",
    "vibration": "vibration",
    "power": "power",
    "state": "",
}


class _Feature(Struct):
    type: str = ""


class _Definition(Struct):
    exposes: list[_Feature] = []


class _Listed(Struct):
    ieee_address: str
    friendly_name: str = ""
    definition: _Definition | None = None


class Device(Struct, frozen=True, array_like=True):
    """What the bridge lists of a device. Its address outlasts a rename."""

    address: str
    is_light: bool


_STATE = msgspec.json.Decoder(dict[str, Any])
_DEVICES = msgspec.json.Decoder(list[_Listed])


class Zigbee2Mqtt:
    """Tells a device's own words from a replay. ``devices`` is by friendly name."""

    def __init__(self, devices: dict[str, Device]) -> None:
        self.devices = devices
        self._last: dict[str, int] = {}
        """A hash of each device's last message, unless we may have missed one since."""
        self._offline: set[str] = set()
        self._replays: dict[tuple[int, int], int] = {}

    def forget_messages(self) -> None:
        """We may miss some, so the next replay may differ from what we last heard."""
        self._last.clear()

    def started(self, time: int, *, bridge: bool) -> None:
        """The bridge, or else Home Assistant, has started: a replay is coming."""
        self._replays[_REPLAY_AFTER_BRIDGE if bridge else _REPLAY_AFTER_HOME_ASSISTANT] = time
        if bridge:
            self.forget_messages()  # after a crash its cache is minutes old

    def list_devices(self, payload: bytes) -> dict[str, str]:
        """Take ``bridge/devices``, and return the new ids of renamed entities by their old ones."""
        listed = decode(payload, _DEVICES, "Zigbee2MQTT's device list", LARGEST_DEVICE_LIST)
        if len(listed) > MOST_DEVICES:
            raise InputError(f"Zigbee2MQTT lists over {MOST_DEVICES:,} devices")
        former = {device.address: name for name, device in self.devices.items()}
        renamed: dict[str, str] = {}
        self.devices = {}
        for device in listed:
            name, exposes = device.friendly_name, (device.definition or _Definition()).exposes
            self.devices[name] = Device(device.ieee_address, _Feature("light") in exposes)
            if (old := former.get(device.ieee_address, name)) != name:
                renamed |= dict(zip(_ids(old), _ids(name), strict=True))
        return renamed

    def availability(self, name: str, payload: bytes) -> list[str]:
        """Take a device's availability, and return the entities that it loses."""
        if is_online(payload):
            self._offline.discard(name)
            return []
        if len(self._offline) < MOST_DEVICES:
            self._offline.add(name)
        return _ids(name)

    def state(self, name: str, payload: bytes, received: int, *, retained: bool) -> list[Reading]:
        """The readings in a device's message."""
        is_group = self.devices and name not in self.devices
        if is_group or not payload.startswith(b"{") or not slug(name):
            return []
        said = decode(payload, _STATE, f"the state of {name[:60]}", LARGEST_STATE)
        seen, last = _last_seen(said.get("last_seen")), self._last.get(name)
        replayed = retained or last == hash(payload)
        if seen is None and last is None:
            replayed |= any(
                first * SECOND <= received - start <= end * SECOND
                for (first, end), start in self._replays.items()
            )
        if name in self._offline and (replayed or last is None):
            return []
        if last is not None or len(self._last) < MOST_DEVICES:
            self._last[name] = hash(payload)
        device = self.devices.get(name)
        is_light = device.is_light if device else "brightness" in said
        news, time = News.LEVEL if replayed else News.REPORT, received if seen is None else seen
        readings = []
        for key, device_class in _CLASSES.items():
            entity = Entity(_id(name, key, is_light), name, device_class=device_class)
            if (state := meaning(entity, _as_text(key, said.get(key)))) is not None:
                readings.append(Reading(entity, state, time, news, seen is not None))
        return readings


def is_online(payload: bytes) -> bool:
    """Availability is a bare word in old releases, and JSON in new ones."""
    return b"offline" not in payload[:100]


def _id(name: str, key: str, is_light: bool = False) -> str:
    stem = slug(name[: LONGEST_NAME // 2])
    if key == "state":
        return f"{'light' if is_light else 'switch'}.{stem}"
    return f"{'sensor' if key == 'power' else 'binary_sensor'}.{stem}_{key}"


def _ids(name: str) -> list[str]:
    return [_id(name, "state", is_light=True), *(_id(name, key) for key in _CLASSES)]


def _as_text(key: str, value: object) -> str | None:
    if isinstance(value, bool):
        return "on" if value != (key == "contact") else "off"  # in contact means closed
    return str(value).lower() if isinstance(value, str | int | float) else None


def _last_seen(value: object) -> int | None:
    """The option ``last_seen`` adds a time, as ISO 8601 or in milliseconds."""
    if isinstance(value, int) and 0 < value < 7e12:
        return value * 1000
    return time_of(value) if isinstance(value, str) else None
