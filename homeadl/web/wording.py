"""Times, numbers and places as a person would say them. Templates use these as filters."""

import re
from collections.abc import Callable
from datetime import date

from homeadl.events import Sensor
from homeadl.events.times import DAY, HOUR, MINUTE, SECOND, day_of, to_datetime
from homeadl.web.visit import visit


def duration(time: float) -> str:
    """How long something took.

    >>> duration(40 * SECOND), duration(59.7 * MINUTE), duration(440 * MINUTE), duration(3 * DAY)
    ('40 s', '1 h', '7 h 20 min', '3 days')
    """
    if 0 < time < 59 * SECOND:
        return f"{max(1, round(time / SECOND))} s"
    if time >= 2 * DAY:
        return f"{round(time / DAY)} days"
    hours, minutes = divmod(round(time / MINUTE), 60)
    if not hours:
        return f"{minutes} min"
    return f"{hours} h {minutes} min" if minutes else f"{hours} h"


def in_hours(time: float) -> str:
    """An average, which is not known to the minute."""
    return f"{time / HOUR:.1f}\N{NO-BREAK SPACE}h"


def ago(moment: int) -> str:
    """How long ago, roughly."""
    since = visit().now - moment
    if since < MINUTE:
        return "just now"
    return f"{duration(since if since < HOUR else since // HOUR * HOUR)} ago"


def clock(moment: int, spelling: str = "%H:%M") -> str:
    """What the home's clock showed."""
    return to_datetime(moment, visit().zone).strftime(spelling)


def short_day(day: date) -> str:
    """A date such as "3 May", with its year if that is not clear."""
    return f"{day.day} {day:%b}" + ("" if 0 <= (visit().today - day).days < 330 else _year(day))


def long_day(day: date) -> str:
    """A date such as "Friday 3 May"."""
    return f"{day:%A} {day.day} {day:%B}{_year(day)}"


def near_day(day: date) -> str:
    """Today, yesterday, tomorrow or else a short date."""
    near = {0: "today", 1: "yesterday", -1: "tomorrow"}
    return near.get((visit().today - day).days) or f"{day:%a} {short_day(day)}"


def when(moment: int, about: date | None = None) -> str:
    """A time, with its day unless that is today or the day we are talking ``about``."""
    day = day_of(moment, visit().zone)
    return clock(moment) if day == (about or visit().today) else f"{near_day(day)} {clock(moment)}"


def sureness(confidence: float) -> str:
    """A confidence in words."""
    return "Sure" if confidence >= 0.8 else "Fairly sure" if confidence >= 0.55 else "Not sure"


def percent(share: float) -> str:
    return f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    """A number of things.

    >>> counted(1, "dose"), counted(1200, "event")
    ('1 dose', '1,200 events')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def place(name: str) -> str:
    """A room's name, which logs spell as one word.

    >>> place("LivingRoom"), place("Salle_de_bain")
    ('Living room', 'Salle de bain')
    """
    apart = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda letter: f" {letter[0].lower()}", name)
    return apart.replace("_", " ")


def within_room(sensor: Sensor) -> str:
    """A sensor's name, where its room has been said."""
    return sensor.name.removeprefix(f"{sensor.room}/")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    """One of the command line's one-line messages, as a sentence.

    >>> sentence("a name is empty")
    'A name is empty.'
    """
    return capital(text) + ("" if text.endswith((".", "?")) else ".")


def _year(day: date) -> str:
    return "" if day.year == visit().today.year else f" {day.year}"


FILTERS: tuple[Callable[..., str], ...] = (
    *(ago, clock, duration, in_hours, long_day, near_day, short_day, when),
    *(capital, counted, percent, place, sentence, sureness, within_room),
)
