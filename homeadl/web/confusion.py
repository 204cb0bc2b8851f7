"""A run's confusion matrix, as shares of each true activity."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

MIX_UPS_SHOWN = 4
FEWEST_MIXED_UP = 5


class MixUp(NamedTuple):
    share: float
    events: int
    truth: str
    guess: str


@dataclass(frozen=True)
class Confusion:
    """``rows`` has each activity that truly occurred, with a share for each of ``guesses``."""

    guesses: list[str]
    rows: dict[str, list[float]]
    mix_ups: list[MixUp]


def confusion_of(scores: Mapping[str, Any]) -> Confusion | None:
    """None if the run had nothing to judge by."""
    names, counts = scores.get("activities", []), scores.get("confusion", [])
    truths = {name: row for name, row in zip(names, counts, strict=False) if any(row)}
    if not truths:
        return None
    used = [i for i, name in enumerate(names) if name in truths or any(row[i] for row in counts)]
    wrong = (
        MixUp(count / sum(row), count, truth, guess)
        for truth, row in truths.items()
        for guess, count in zip(names, row, strict=True)
        if count >= FEWEST_MIXED_UP and guess != truth
    )
    return Confusion(
        [names[i] for i in used],
        {name: [row[i] / sum(row) for i in used] for name, row in truths.items()},
        sorted(wrong, reverse=True)[:MIX_UPS_SHOWN],
    )
