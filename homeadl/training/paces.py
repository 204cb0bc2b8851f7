"""What other motion sensors would have made of a CASAS home, whose own go off within seconds."""

import heapq
from collections.abc import Sequence

from msgspec.structs import replace

from homeadl.events import Event, SensorKind
from homeadl.events.times import DAY


def held(events: Sequence[Event], hold: int, *, retrigger: bool = True) -> list[Event]:
    """``events`` as consumer motion sensors, which stay on for ``hold``, would report them.

    Those that ``retrigger`` restart their timer at each movement; the others are blind meanwhile.
    """
    result: list[Event] = []
    off_at: dict[str, int] = {}
    timers: list[tuple[int, int, Event]] = []
    for number, event in enumerate(events):
        while timers and timers[0][0] <= event.time:
            time, _, cause = heapq.heappop(timers)
            if off_at.get(cause.sensor.name) == time:
                del off_at[cause.sensor.name]
                result.append(Event(time, cause.sensor, "OFF", events[number - 1].label))
        if event.sensor.kind is not SensorKind.MOTION:
            result.append(event)
        elif event.value == "ON":
            was_off = event.sensor.name not in off_at
            if was_off:
                result.append(event)
            if was_off or retrigger:
                off_at[event.sensor.name] = event.time + hold
                heapq.heappush(timers, (event.time + hold, number, event))
    return result


def by_room(events: Sequence[Event]) -> list[Event]:
    """``events`` as they would be with one motion sensor a room."""
    merged = {
        sensor: replace(sensor, name=sensor.room) if sensor.kind is SensorKind.MOTION else sensor
        for sensor in {event.sensor for event in events}
    }
    return [replace(event, sensor=merged[event.sensor]) for event in events]


def afresh(events: Sequence[Event], every: int) -> list[Event]:
    """``events`` in runs of ``every``, each as the first that a newly set up home would hear.

    Without these, a model takes the silence before its first event for a night's sleep.
    """
    return [replace(e, time=e.time + n // every * 2 * DAY) for n, e in enumerate(events)]
