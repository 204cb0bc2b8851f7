"""A made-up household, for the demo, the tests and the benchmarks of speed.

Its days are far more regular than anyone's, so it says nothing about accuracy.
"""

from datetime import UTC, date, timedelta, tzinfo
from random import Random

from homeadl.events import Event
from homeadl.simulator.flat import PILL_BOX, Flat
from homeadl.simulator.routine import DOSES, plan_day

__all__ = ["DOSES", "PILL_BOX", "simulate"]


def simulate(
    days: int,
    seed: int = 0,
    start: date = date(2024, 3, 4),
    zone: tzinfo = UTC,
    sensors: int = 0,
    pace: float = 1.0,
) -> list[Event]:
    """Labelled events in time order, from midnight on ``start``.

    A day depends only on the seed and its date. The flat has 19 sensors, and gains motion sensors
    to make up ``sensors``. ``pace`` multiplies how often they fire.

    >>> simulate(2)[-5:] == simulate(1, start=date(2024, 3, 5))[-5:]
    True
    """
    flat = Flat(sensors, pace)
    events = []
    for day in (start + timedelta(days=n) for n in range(days)):
        chance = Random(f"{seed} {day}")
        events += flat.sense(plan_day(day, zone, chance), chance)
    return events
