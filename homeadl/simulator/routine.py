"""What the simulated resident does in a day."""

from datetime import date, datetime, timedelta, tzinfo
from random import Random
from typing import NamedTuple

from homeadl.events.activities import OTHER
from homeadl.events.times import MINUTE, day_bounds, from_datetime

DOSES = {"morning": "07:00-10:00", "evening": "18:00-21:00"}
"""When the resident ought to take their medicine."""
OUTSIDE = "outside"

_FORGOTTEN, _LATE, _REPEATED = 0.06, 0.08, 0.04
_PASTIMES = [("Watch_TV", "sofa"), ("Read", "sofa"), ("Relax", "sofa"), ("Work", "desk")]


class Step(NamedTuple):
    """An activity at one of the flat's places."""

    activity: str
    place: str
    start: int
    end: int


def plan_day(day: date, zone: tzinfo, chance: Random) -> list[Step]:
    """Steps that fill a day from midnight to midnight."""
    plan = _Plan(day, zone, chance)
    plan.night(until=7.4 if day.weekday() >= 5 else 6.9)
    plan.do("Toilet", "toilet", 2)
    plan.do("Bathe" if chance.random() < 0.5 else "Personal_Hygiene", "basin", 8)
    plan.do("Dress", "wardrobe", 4)
    plan.meal("Breakfast", 7)
    owed = plan.dose("Morning_Meds")
    plan.idle(until=10.7)
    if owed:
        plan.do("Morning_Meds", "pills", 0.8)
    if chance.random() < 0.5:
        plan.outing(60)
    plan.idle(until=12.5)
    plan.meal("Lunch", 9)
    if chance.random() < 0.25:
        plan.do("Sleep", "bed", 45)
    if chance.random() < 0.5:
        plan.idle(until=14.5)
        plan.outing(110)
    plan.idle(until=18)
    plan.meal("Dinner", 18)
    owed = plan.dose("Evening_Meds")
    plan.idle(until=21.7)
    if owed:
        plan.do("Evening_Meds", "pills", 0.8)
    plan.idle(until=22.3)
    plan.do("Personal_Hygiene", "basin", 5)
    plan.do("Dress", "wardrobe", 2)
    plan.add("Sleep", "bed", day_bounds(day, zone)[1])
    return plan.steps


class _Plan:
    """Adds each step where the last one ended. Lengths are minutes, and vary by a third."""

    def __init__(self, day: date, zone: tzinfo, chance: Random) -> None:
        self._midnight = datetime(day.year, day.month, day.day, tzinfo=zone)
        self._chance = chance
        self._now = day_bounds(day, zone)[0]
        self.steps: list[Step] = []

    def add(self, activity: str, place: str, end: int) -> None:
        if end > self._now:
            self.steps.append(Step(activity, place, self._now, end))
            self._now = end

    def do(self, activity: str, place: str, minutes: float) -> None:
        self.add(activity, place, self._after(minutes))

    def night(self, until: float) -> None:
        for hour in sorted(self._chance.sample([1, 2, 3, 4, 5], self._chance.choice([0, 1, 1, 2]))):
            self.add("Sleep", "bed", self._about(hour))
            self.do("Bed_Toilet_Transition", "toilet", 2)
        self.add("Sleep", "bed", self._about(until))

    def meal(self, name: str, cooking: float) -> None:
        self.do(OTHER, "hall", 0.4)
        self.do(f"Cook_{name}", "stove", cooking)
        self.do(f"Eat_{name}", "table", 18)
        self.do("Wash_Dishes", "sink", 3)

    def dose(self, activity: str) -> bool:
        """Take a dose on time, or not. True if the box is to be opened after the window closes."""
        luck = self._chance.random()
        if luck >= _FORGOTTEN + _LATE:
            self.do(activity, "pills", 0.8)
        if luck >= 1 - _REPEATED:
            self.do("Watch_TV", "sofa", 60)
            self.do(activity, "pills", 0.8)
        return _FORGOTTEN <= luck < _FORGOTTEN + _LATE

    def outing(self, minutes: float) -> None:
        self.do("Leave_Home", "door", 0.5)
        self.do("Leave_Home", OUTSIDE, minutes)
        self.do("Enter_Home", "door", 0.5)

    def idle(self, until: float) -> None:
        """Pastimes, with breaks for the toilet, a drink or pottering about."""
        end = self._about(until)
        while self._now < end:
            self.add(*self._chance.choice(_PASTIMES), min(self._after(55), end))
            luck = self._chance.random()
            if luck < 0.45:
                self.do("Toilet", "toilet", 2)
            elif luck < 0.65:
                self.do("Drink", "sink", 1.5)
            else:
                self.do(OTHER, self._chance.choice(["hall", "wardrobe", "table"]), 1.5)

    def _after(self, minutes: float) -> int:
        return self._now + int(minutes * MINUTE * self._chance.uniform(2 / 3, 4 / 3))

    def _about(self, hour: float) -> int:
        return from_datetime(
            self._midnight + timedelta(hours=hour + self._chance.uniform(-0.3, 0.3))
        )
