"""One line of a log, read and written."""

import re
from datetime import tzinfo
from pathlib import Path

from homeadl.errors import InputError
from homeadl.events import Event, RoomKind, Sensor
from homeadl.events.names import one_word
from homeadl.events.rooms import guess_room_kind
from homeadl.events.sensors import NO_ROOM, describe_sensor
from homeadl.sources.casas.columns import Cells, read_cells
from homeadl.sources.casas.spans import split_marker
from homeadl.sources.dates import Timestamps, WallClock, format_time
from homeadl.sources.tables import is_blank, read_lines

LONGEST_EVENT = 2_000
"""The most characters that may follow a line's time."""

SensorMap = dict[str, tuple[str, str]]
"""The room and the detail of each bare id, which is in capitals."""
Reading = tuple[Sensor, str, str | None, bool | None]
"""A sensor, its value, the label, and whether that label begins a span, ends one or neither."""

_ROOM_NAMED = re.compile(r"([A-Z][A-Za-z]*?[a-z])(?:[A-F](?:[A-Z][A-Za-z]+)?)?")


def parse_line(text: str, zone: tzinfo | WallClock) -> Event:
    """The event in one line of any dialect. A span's marker labels its own line only.

    >>> from datetime import UTC
    >>> event = parse_line('2024-03-05,07:10:02.5,Kitchen,ON,Cook="begin"', UTC)
    >>> format_line(event, UTC)
    '2024-03-05 07:10:02.500000 Kitchen Kitchen ON Cook'
    """
    clock = zone if isinstance(zone, WallClock) else WallClock(zone)
    time, rest = Timestamps(clock).split(text.strip())
    sensor, value, label, _ = read_rest(rest, {})
    return Event(time, sensor, value, label)


def format_line(event: Event, zone: tzinfo) -> str:
    """Six columns, or five without a label."""
    sensor = event.sensor
    detail = sensor.name.removeprefix(f"{sensor.room}/")
    if not (sensor.room and detail) or "." in detail or "/" in detail:
        detail = sensor.name
    line = f"{format_time(event.time, zone)} {sensor.room or NO_ROOM} {detail} {event.value}"
    return f"{line} {event.label}" if event.label else line


def read_rest(rest: str, sensor_map: SensorMap) -> Reading:
    """Read what follows a line's time."""
    if len(rest) > LONGEST_EVENT:
        raise InputError(f"the line is over {LONGEST_EVENT:,} characters long")
    if "\N{REPLACEMENT CHARACTER}" in rest:
        raise InputError("the line is not UTF-8 text; save the file as UTF-8")
    if "\n" in rest.rstrip():
        raise InputError("there are several lines; send one event at a time")
    cells = read_cells(rest)
    label, begins = split_marker(cells.label)
    return _sensor_of(cells, sensor_map), cells.value, one_word(label) if label else None, begins


def is_remark(line: str) -> bool:
    """Whether a line is empty, a comment or a spreadsheet's note of its separator."""
    return is_blank(line) or line.lstrip().startswith(("#", "sep="))


def read_sensor_map(path: Path) -> SensorMap:
    """Lines of ``id room detail``, as in CASAS's ``.translate`` files; the detail is optional."""
    found: SensorMap = {}
    for number, line in enumerate(read_lines(path), 1):
        if is_remark(line):
            continue
        cells = re.split("[,;|\t]", line) if re.search("[,;|]|\t.*\t", line) else line.split()
        cells = [name for cell in cells if (name := cell.strip(' "\t\n'))]
        if len(cells) in (2, 3) and "\N{REPLACEMENT CHARACTER}" not in line:
            found[cells[0].upper()] = (cells[1], "".join(cells[2:]))
        elif any(map(str.isdigit, "".join(cells[:1]))):  # an id, so not a title
            raise InputError(f"{path}, line {number}: write it as 'M014 Kitchen Stove', in UTF-8")
    if not found:
        raise InputError(f"{path} names no sensors; write lines such as 'M014 Kitchen Stove'")
    return found


def _sensor_of(cells: Cells, sensor_map: SensorMap) -> Sensor:
    name, room, detail = cells.sensor, cells.room, cells.detail
    if room in ("", NO_ROOM):
        room, detail = sensor_map.get(name.upper(), (room, detail))
    if not room and len(name) == 1 and name.islower():
        raise InputError(f"the sensor {name!r} is a stray letter")
    if re.fullmatch(r"[a-z]{1,2}\d{2,3}", name):
        name = name.upper()
    if detail not in ("", "Ignore"):
        name = f"{detail}-{name}"
    return describe_sensor(name, cells.value, room or _room_in(name))


def _room_in(name: str) -> str:
    """The Zenodo release calls a sensor by its room: ``Kitchen``, or ``KitchenAStove``."""
    match = _ROOM_NAMED.fullmatch(name)
    return match[1] if match and guess_room_kind(match[1]) is not RoomKind.OTHER else ""
