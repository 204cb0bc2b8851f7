"""What a check has to say."""

from enum import StrEnum
from typing import NamedTuple

from homeadl.events.times import DAY, HOUR, MINUTE


class Grade(StrEnum):
    """A ``PROBLEM`` stops something from working; a ``WARNING`` makes it work less well."""

    OK = "ok"
    WARNING = "warning"
    PROBLEM = "problem"


class Finding(NamedTuple):
    grade: Grade
    subject: str
    text: str


def ago(moment: int | None, now: int) -> str:
    """How long ago, roughly.

    >>> ago(0, 90 * MINUTE), ago(0, 5 * DAY), ago(None, 0)
    ('90 min ago', '5 days ago', 'never')
    """
    if moment is None:
        return "never"
    passed = max(now - moment, 0)
    if passed < 2 * HOUR:
        return f"{passed // MINUTE} min ago"
    return f"{passed // HOUR} hours ago" if passed < 2 * DAY else f"{passed // DAY} days ago"
