"""The simulated flat: its sensors, and what they make of the resident's steps."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import cycle, islice
from operator import itemgetter
from random import Random
from typing import NamedTuple

from homeadl.events import Event, Sensor
from homeadl.events.sensors import describe_sensor
from homeadl.events.times import HOUR, SECOND
from homeadl.simulator.routine import OUTSIDE, Step

PILL_BOX = "Kitchen/PillBox"

Change = tuple[int, Sensor, str]


class _Place(NamedTuple):
    """Who sees this place (nearest first), the seconds between movements, and what is used."""

    room: str
    seen_by: str
    pause: float
    used: str = ""


_PLACES = {
    "bed": _Place("Bedroom", "Bed Bedroom", 1500),
    "wardrobe": _Place("Bedroom", "Bedroom Bed", 8, "Closet"),
    "toilet": _Place("Bathroom", "Toilet Bathroom", 12, "BathroomLight"),
    "basin": _Place("Bathroom", "Bathroom Toilet", 7, "BathroomLight"),
    "stove": _Place("Kitchen", "Stove Kitchen Sink", 7, "Fridge"),
    "sink": _Place("Kitchen", "Sink Kitchen", 7),
    "pills": _Place("Kitchen", "Kitchen Sink", 6, "PillBox"),
    "table": _Place("DiningRoom", "Table", 60),
    "sofa": _Place("LivingRoom", "Sofa LivingRoom", 260),
    "desk": _Place("Office", "Desk", 110),
    "hall": _Place("Hall", "Hall", 6),
    "door": _Place("Entrance", "Entry", 5),
}
_UNSEEN = 0.05  # movements that no sensor notices
_PHANTOMS = 3  # a day, from sunlight or a draught
_SLACK = 8 * SECOND


class Flat:
    """A one-bedroom flat with sensors like CASAS's, which go off seconds after they go on."""

    def __init__(self, sensors: int, pace: float) -> None:
        self._pace = pace
        self._motion = {
            name: [describe_sensor(detail, "ON", place.room) for detail in place.seen_by.split()]
            for name, place in _PLACES.items()
        }
        self._used = {
            name: describe_sensor(place.used, _values(place.used)[0], place.room)
            for name, place in _PLACES.items()
            if place.used
        }
        self._door = describe_sensor("FrontDoor", "OPEN", "Entrance")
        self._thermometer = describe_sensor("Temperature", "20", "LivingRoom")
        fitted = {*self._used.values(), self._door, self._thermometer}.union(*self._motion.values())
        for n, name in enumerate(islice(cycle(_PLACES), max(sensors - len(fitted), 0)), 1):
            self._motion[name].append(describe_sensor(f"M{n:03}", "ON", _PLACES[name].room))

    def sense(self, steps: list[Step], chance: Random) -> list[Event]:
        """The events of a day's steps, each labelled by the step that it falls in."""
        changes = list(self._background(steps[0].start, steps[-1].end, chance))
        for before, step in zip([steps[0], *steps], steps, strict=False):
            changes += self._step(step, before, chance)
        changes.sort(key=itemgetter(0))
        starts = [step.start for step in steps]
        return [
            Event(time, sensor, value, steps[bisect_right(starts, time) - 1].activity)
            for time, sensor, value in changes
        ]

    def _step(self, step: Step, before: Step, chance: Random) -> Iterator[Change]:
        if step.place == OUTSIDE:
            yield from _use(self._door, step.start - _SLACK, step.start, chance)
            return
        time = step.start
        if before.place == OUTSIDE:
            yield from _use(self._door, time, time + _SLACK, chance)
            time += 2 * SECOND
        elif _PLACES[before.place].room != _PLACES[step.place].room:
            for passed in (before.place, "hall"):
                yield from _pulse(self._motion[passed][-1], time, chance)
                time += 2 * SECOND
        if used := self._used.get(step.place):
            brief = step.place in ("stove", "pills")
            yield from _use(used, time, time + 2 * _SLACK if brief else step.end, chance)
        watchers, pause = self._motion[step.place], _PLACES[step.place].pause / self._pace
        settling = time + 25 * SECOND
        if before is step:  # the day's first step goes on from yesterday
            settling, time = time, time + int(SECOND * pause * chance.random())
        while time < step.end - _SLACK:
            if chance.random() > _UNSEEN:
                yield from _pulse(watchers[int(len(watchers) * chance.random() ** 2)], time, chance)
            restless = time < settling or chance.random() < 0.45  # movements come in bursts
            time += int(
                SECOND * (1 + chance.expovariate(1 / (min(pause, 5) if restless else pause)))
            )

    def _background(self, start: int, end: int, chance: Random) -> Iterator[Change]:
        for hour, time in enumerate(range(start, end - HOUR // 2, HOUR)):
            degrees = 22 - abs(hour - 16) / 4 + chance.gauss(0, 0.2)
            yield time + chance.randrange(HOUR // 2), self._thermometer, f"{degrees:.1f}"
        for _ in range(chance.randrange(_PHANTOMS)):
            time = chance.randrange(start, end - _SLACK)
            yield from _pulse(self._motion["sofa"][1], time, chance)


def _pulse(sensor: Sensor, time: int, chance: Random) -> tuple[Change, Change]:
    time += int(SECOND * chance.random())
    return (time, sensor, "ON"), (time + int(SECOND * (1.1 + chance.random())), sensor, "OFF")


def _use(sensor: Sensor, start: int, end: int, chance: Random) -> tuple[Change, Change]:
    on, off = _values(sensor.name)
    return (start + chance.randrange(SECOND), sensor, on), (
        end - chance.randrange(SECOND) - 1,
        sensor,
        off,
    )


def _values(name: str) -> tuple[str, str]:
    return ("ON", "OFF") if name.endswith("Light") else ("OPEN", "CLOSE")
