"""How long work tells of its progress."""

from collections.abc import Callable

Report = Callable[[str, float], None]
"""Told the stage of long work, and how much of it is done, from 0 to 1."""


def silently(_stage: str, _share: float) -> None:
    """A Report to nobody."""


def within(report: Report, part: int, parts: int, name: str = "") -> Report:
    """A Report for one of several equal parts of the work. A ``name`` goes before each stage."""

    def tell(stage: str, share: float) -> None:
        report(f"{name}: {stage.lower()}" if name else stage, (part + share) / parts)

    return tell
