"""What a check has to say."""

from enum import StrEnum
from typing import NamedTuple


class Grade(StrEnum):
    """A ``PROBLEM`` stops something from working; a ``WARNING`` makes it work less well."""

    OK = "ok"
    WARNING = "warning"
    PROBLEM = "problem"


class Finding(NamedTuple):
    grade: Grade
    subject: str
    text: str
