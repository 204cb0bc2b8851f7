"""Reading what an address or a form says. Whatever makes no sense gets a sentence that says so."""

from collections.abc import Callable
from datetime import date, datetime
from typing import TypeVar

from flask import request

from homeadl.errors import InputError
from homeadl.events.times import DAY, MINUTE, from_datetime
from homeadl.web.visit import visit

T = TypeVar("T")

YEARS = range(1970, 2200)


def field(name: str, read: Callable[[str], T]) -> T:
    """A value that must be there."""
    try:
        return read(request.values.get(name, "").strip())
    except (ValueError, OverflowError):
        said = name.replace("_", " ")
        raise InputError(f"'{said}' is missing or cannot be understood; check it") from None


def optional(name: str, read: Callable[[str], T], default: T) -> T:
    """A value that may be left out or empty."""
    return field(name, read) if request.values.get(name, "").strip() else default


def number(text: str) -> int:
    """An id or a time, as our own links spell them."""
    if not 0 <= (value := int(text)) < len(YEARS) * 365 * DAY:
        raise ValueError(text)
    return value


def day(text: str) -> date:
    """A date such as 2024-10-27."""
    if (value := date.fromisoformat(text)).year not in YEARS:
        raise ValueError(text)
    return value


def moment(name: str, shown: int) -> int:
    """A date and time on the home's clock, from an input that was showing ``shown``.

    Inputs hold whole minutes and no offset. So an untouched one means ``shown`` exactly, and a
    time in the autumn's repeated hour means the pass nearer to it.
    """

    def read(text: str) -> int:
        day(text[:10])
        wall = datetime.fromisoformat(text).replace(tzinfo=visit().zone)
        passes = (from_datetime(wall.replace(fold=fold)) for fold in (0, 1))
        nearer = min(passes, key=lambda time: abs(time - shown))
        return shown if 0 <= shown - nearer < MINUTE else nearer

    return optional(name, read, shown)
