"""What a sensor may say: one of a few words, or a number."""

import math

from homeadl.errors import InputError
from homeadl.events.sensors import ACTIVE_VALUES, IDLE_VALUES
from homeadl.sources.tables import is_number

WORDS = ACTIVE_VALUES | IDLE_VALUES | {"START_INSTRUCT", "STOP_INSTRUCT"}

_SYNONYMS = {"CLOSED": "CLOSE", "OPENED": "OPEN", "TRUE": "ON", "FALSE": "OFF"}
_LONGEST_NUMBER = 40


def read_value(text: str) -> str | None:
    """The normal form of a value, or None if ``text`` is none."""
    word = text.strip().upper()
    word = _SYNONYMS.get(word, word)
    if word in WORDS:
        return word
    number = text.strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    fits = len(number) <= _LONGEST_NUMBER and is_number(number) and math.isfinite(float(number))
    return number if fits else None


def normal_value(text: str) -> str:
    """A word in capitals, or a number with a decimal point.

    >>> normal_value("closed"), normal_value("21,5")
    ('CLOSE', '21.5')
    """
    if (value := read_value(text)) is None:
        raise InputError(f"the value {text[:30]!r} is not ON, OFF, OPEN, CLOSE or a number")
    return value
