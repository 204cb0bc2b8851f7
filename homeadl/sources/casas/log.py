"""A whole log: its events in file order, and the lines that could not be read."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, tzinfo
from itertools import islice, tee
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from homeadl.errors import InputError
from homeadl.events import Event, Sensor, SensorKind
from homeadl.events.activities import OTHER
from homeadl.sources.casas.header import without_header
from homeadl.sources.casas.lines import Reading, SensorMap, is_remark, read_rest, read_sensor_map
from homeadl.sources.casas.spans import Marker, label_spans, split_marker
from homeadl.sources.dates import Timestamps, WallClock, clock_face, day_comes_first
from homeadl.sources.tables import read_lines

_NAMED_IN_SUMMARY = 10
_HOPELESS = 5_000  # reading stops once the bad lines outnumber the good ones by this many
_REMEMBERED = 50_000


class Log(Struct, frozen=True):
    """``skipped`` holds the number and the cause of each line that was left out."""

    events: list[Event]
    zone: tzinfo
    skipped: list[tuple[int, str]]

    def summary(self) -> str:
        """The skipped lines, for people; empty if there were none."""
        count = len(self.skipped)
        if not count:
            return ""
        lines = [f"skipped {count:,} unreadable line{'s' * (count > 1)}"]
        lines += [f"  line {n}: {cause}" for n, cause in self.skipped[:_NAMED_IN_SUMMARY]]
        if count > _NAMED_IN_SUMMARY:
            lines.append(f"  and {count - _NAMED_IN_SUMMARY:,} more")
        return "\n".join(lines)


def read_log(path: Path, zone: tzinfo | None = None, sensor_map: Path | None = None) -> Log:
    """Read a log of any dialect, plain or compressed. A mostly unreadable one is refused."""
    reader = _Reader(read_sensor_map(sensor_map) if sensor_map else {})
    lines, times, zone = _learn_times(path, zone)
    reader.read(lines, times)
    events, skipped = reader.events, reader.skipped
    _check(path, events, skipped)
    if reader.markers:
        label_spans(events, reader.markers)
    _number_repeats(events)
    return Log(events, zone, skipped)


def _check(path: Path, events: list[Event], skipped: list[tuple[int, str]]) -> None:
    if len(skipped) > len(events):
        number, cause = skipped[len(skipped) // 2]
        raise InputError(
            f"{path} is mostly unreadable as a sensor log (line {number}: {cause}); "
            "lines should look like '2024-03-05 07:10:02 Kitchen Stove ON'"
        )
    if not events:
        raise InputError(f"{path} holds no events; check that this is the right file")
    only_readings = all(event.sensor.kind is SensorKind.AMBIENT for event in events)
    if only_readings and {event.value for event in events} >= {"0", "1"}:
        raise InputError(
            f"{path} has only numbers, which are taken for readings such as a temperature; "
            "write 1 and 0 as ON and OFF, or as OPEN and CLOSE for a door"
        )


def _learn_times(path: Path, zone: tzinfo | None) -> tuple[Iterator[str], Timestamps, tzinfo]:
    """Look ahead for the order of day and month, and for the zone if none is given."""
    lines, dates, faces = tee(without_header(read_lines(path)), 3)
    day_first = day_comes_first(dates, path)
    first = next(filter(None, (clock_face(line, day_first) for line in islice(faces, 1000))), None)
    offsets = zone is not None or (first is not None and first.tzinfo is not None)
    if zone is None and first and first.tzinfo:
        from tzlocal import get_localzone

        zone = get_localzone()
        if first.utcoffset() and first.utcoffset() != first.astimezone(zone).utcoffset():
            zone = first.tzinfo  # the log is from elsewhere
    zone = zone or UTC
    return lines, Timestamps(WallClock(zone), day_first=day_first, offsets=offsets), zone


class _Reader:
    """Gathers a file's events. What follows the time repeats endlessly, so it is read once."""

    def __init__(self, sensor_map: SensorMap) -> None:
        self.events: list[Event] = []
        self.markers: list[Marker] = []
        self.skipped: list[tuple[int, str]] = []
        self._map = sensor_map
        self._sensors: dict[str, Sensor] = {}
        self._rooms: dict[str, str] = {}
        self._labels: dict[str, str] = {}
        self._readings: dict[str, Reading] = {}

    def read(self, lines: Iterable[str], times: Timestamps) -> None:
        events, readings = self.events, self._readings
        for number, line in enumerate(lines, 1):
            try:
                time, rest = times.split(line)
                sensor, value, label, begins = readings.get(rest) or self._read_rest(rest)
            except InputError as error:
                self._pass_over(number, line, str(error))
                if len(self.skipped) > len(events) + _HOPELESS:
                    return
                continue
            if label and begins is not None:
                self.markers.append(Marker(len(events) + (not begins), label, begins))
                label = None
            events.append(Event(time, sensor, value, label))

    def _read_rest(self, rest: str) -> Reading:
        if len(self._readings) > _REMEMBERED:
            self._readings.clear()
        sensor, value, label, begins = read_rest(rest, self._map)
        sensor = replace(sensor, room=self._rooms.setdefault(sensor.room.casefold(), sensor.room))
        sensor = self._sensors.setdefault(sensor.name.casefold(), sensor)
        label = label and self._labels.setdefault(label.casefold(), label)
        reading = self._readings[rest] = sensor, value, label, begins
        return reading

    def _pass_over(self, number: int, line: str, cause: str) -> None:
        """Take in a line that is no event: a remark, or damage."""
        if is_remark(line):
            return
        if "\0" in line or "\N{REPLACEMENT CHARACTER}" in line:
            cause = "the line is not UTF-8 text; save the file as UTF-8, or unzip it"
        self.skipped.append((number, cause))
        before, begins = split_marker(line.rstrip())
        if begins is not None and line[0].isdigit():  # the event is lost, but not its span
            activity = self._labels.get(before.replace(",", " ").split()[-1].casefold(), OTHER)
            self.markers.append(Marker(len(self.events), activity, begins))


def _number_repeats(events: list[Event]) -> None:
    """Number identical lines. Only a time that fails to advance can have been seen before."""
    latest, again = events[0].time - 1, set()
    for event in events:
        if event.time > latest:
            latest = event.time
        else:
            again.add(event.time)
    seen: Counter[tuple[int, str, str]] = Counter()
    for at, event in enumerate(events if again else ()):
        if event.time in again:
            key = event.time, event.sensor.name, event.value
            if key in seen:
                events[at] = replace(event, repeat=seen[key])
            seen[key] += 1
