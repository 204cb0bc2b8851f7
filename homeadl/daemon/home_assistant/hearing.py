"""The level of every state-reporting sensor, and the gaps in which one was not heard."""

from collections.abc import Iterable, Mapping

import msgspec
from msgspec import structs

from homeadl.daemon.turn import Part, Turn
from homeadl.errors import InputError
from homeadl.events import GapCause
from homeadl.events.times import MINUTE
from homeadl.home.entities import register
from homeadl.sources.home_assistant.entities import sensor_of
from homeadl.sources.home_assistant.levels import Level, News, Reading, Source
from homeadl.store.levels import read_levels, remove_level, save_levels

_SAVE_METERS_EVERY = 5 * MINUTE  # a plug may report each second, and the disk is an SD card


class Hearing(Part):
    """What the three inputs share. It acts after them."""

    def __init__(self, turn: Turn) -> None:
        self.levels = {
            name: msgspec.json.decode(level, type=Level)
            for name, level in read_levels(turn.db).items()
        }
        self._meters = {name for name, level in self.levels.items() if level.meter}
        self._unsaved: set[str] = set()
        self._urgent = False
        self._saved_at = turn.now
        self.reload(turn)

    def reload(self, turn: Turn) -> None:
        for name in self.levels.keys() - turn.sensors.by_name.keys():
            self._drop(turn, name)

    def take(
        self, turn: Turn, source: Source, readings: Iterable[Reading], received: int, qos: int
    ) -> None:
        """Add the events in ``readings`` to the turn. One that is refused spoils no other."""
        for reading in readings:
            try:
                self._take(turn, source, reading, received, qos)
            except InputError as error:
                turn.refused.append(str(error))

    def lose(self, turn: Turn, source: Source, names: Iterable[str], time: int) -> None:
        """These sensors are no longer heard, if ``source`` is how they were."""
        for name in names:
            level = self.levels.get(name)
            if level and level.source is source and level.active is not None:
                sensor = turn.sensors.by_name[name].sensor
                turn.heard += level.lose(sensor, time)
                turn.gaps.open(turn.db, GapCause.SENSOR, time, sensor.name)
                self._changed(name)

    def rename(self, turn: Turn, renamed: Mapping[str, str]) -> None:
        """A new name carries on the history of the old, unless it has one of its own: a swap."""
        known = {old: turn.sensors.by_name[old] for old in renamed if old in self.levels}
        moved = {renamed[old]: self._drop(turn, old) for old in known}
        for old, sensor in known.items():
            if renamed[old] not in turn.sensors.by_name:
                turn.sensors.alias(turn.db, renamed[old], sensor)
        for name, level in moved.items():
            self.levels[name] = level
            self._changed(name)

    def interrupt(self, turn: Turn, source: Source, time: int) -> None:
        """A whole source has gone, which matters only if some sensor is heard through it."""
        if self._relies_on(turn, source):
            turn.gaps.open(turn.db, GapCause.SOURCE, time, source)

    def resume(self, turn: Turn, source: Source, time: int) -> None:
        turn.gaps.close(turn.db, GapCause.SOURCE, time, source)

    def advance(self, turn: Turn) -> None:
        if turn.caught_up and turn.connected:
            for name in self._meters:
                if ended := self.levels[name].expire(turn.sensors.by_name[name].sensor, turn.now):
                    turn.heard += ended
                    self._changed(name)
        for source in Source:
            if (GapCause.SOURCE, source) in turn.gaps.current and not self._relies_on(turn, source):
                self.resume(turn, source, turn.now)
        if self._unsaved and (self._urgent or abs(turn.now - self._saved_at) > _SAVE_METERS_EVERY):
            encoded = {name: msgspec.json.encode(self.levels[name]) for name in self._unsaved}
            save_levels(turn.db, {name: level.decode() for name, level in encoded.items()})
            self._unsaved, self._urgent, self._saved_at = set(), False, turn.now

    def _take(self, turn: Turn, source: Source, reading: Reading, received: int, qos: int) -> None:
        sensor = sensor_of(reading.entity)
        if sensor is None:
            return
        level = self.levels.get(sensor.name)
        if level and level.source is not source:
            if self._is_forwarded(turn, level):
                return
            if reading.news is News.CHANGE:  # the other input may have told of it already
                reading = structs.replace(reading, news=News.REPORT)
        if level and reading.state is None:  # an unavailable entity loses its attributes
            known = turn.sensors.by_name[sensor.name]
        else:
            known = register(turn.db, turn.sensors, reading.entity, sensor)
        before = level and level.essence
        was_heard = level is None or level.active is not None
        level = self.levels.setdefault(sensor.name, Level(source))
        level.source = source
        turn.heard += level.take(known.sensor, reading)
        level.distrust_future(received)
        time = min(reading.time, received)
        if level.active is None:
            if was_heard:
                turn.gaps.open(turn.db, GapCause.SENSOR, time, known.sensor.name)
        elif gap := turn.gaps.current.get((GapCause.SENSOR, known.sensor.name)):
            turn.gaps.close(turn.db, gap.cause, time if time > gap.start else received, gap.subject)
        spoke = source is Source.ZIGBEE2MQTT or (before and was_heard and level.active is not None)
        if spoke and reading.news is not News.LEVEL:
            turn.sensors.hear(turn.db, known, time, qos)
        self._changed(sensor.name, urgent=level.essence != before)

    def _changed(self, name: str, *, urgent: bool = True) -> None:
        self._urgent |= urgent
        if urgent or self.levels[name].meter:
            self._unsaved.add(name)
        if self.levels[name].meter:
            self._meters.add(name)

    def _drop(self, turn: Turn, name: str) -> Level:
        remove_level(turn.db, name)
        self._unsaved.discard(name)
        self._meters.discard(name)
        return self.levels.pop(name)

    def _is_forwarded(self, turn: Turn, level: Level) -> bool:
        """The blueprint knows the most, so while it tells of a sensor the other inputs keep out."""
        working = (GapCause.SOURCE, Source.BLUEPRINT) not in turn.gaps.current
        return working and level.source is Source.BLUEPRINT and level.active is not None

    def _relies_on(self, turn: Turn, source: Source) -> bool:
        return (source is Source.BLUEPRINT or source.value in turn.settings.sources) and any(
            level.source is source and not turn.sensors.by_name[name].ignored
            for name, level in self.levels.items()
        )
