"""What an evaluation found, and the cut between the past that it learns from and the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from homeadl.errors import ModelError
from homeadl.events import Event, SensorKind
from homeadl.events.times import HOUR
from homeadl.training.scores import Names, Scores

FEWEST_LABELLED = 30
LONGEST_HOLD = 12 * HOUR
"""A longer silence is an outage, and weighs no more than this."""


@dataclass(frozen=True)
class Result:
    """One set of labels beside the truth.

    ``rows`` has a scored event's ``truth`` and what was ``said``; in time order, also its ``start``
    and the ``end`` of the time for which its label holds.
    """

    method: str
    rows: pd.DataFrame
    tuned: dict[str, int] = field(default_factory=dict)
    convergence: Sequence[float] = ()

    @property
    def scores(self) -> Scores:
        """The scores by event."""
        return Scores.of(self.rows["truth"].to_numpy(), self.rows["said"].to_numpy())

    @property
    def per_second(self) -> float | None:
        """The share of time for which the label is right, if the rows are in time order."""
        if "start" not in self.rows:
            return None
        held = self.rows["end"] - self.rows["start"]
        right = held[self.rows["truth"] == self.rows["said"]]
        return float(right.sum() / held.sum()) if held.any() else None

    def to_json(self) -> dict[str, Any]:
        """The scores, and how they came about."""
        about = {"method": self.method, "accuracy_per_second": self.per_second}
        return about | self.scores.to_json() | self.tuned | {"convergence": list(self.convergence)}


def in_time_order(events: Sequence[Event], said: Names) -> pd.DataFrame:
    """A result's rows for consecutive events. Those without a label are not scored."""
    start = np.array([event.time for event in events])
    end = start + np.diff(start, append=start[-1]).clip(0, LONGEST_HOLD)
    truth = [event.label for event in events]
    return pd.DataFrame({"start": start, "end": end, "truth": truth, "said": said}).dropna()


def two_thirds(events: Sequence[Event]) -> int:
    """The index that has two thirds of the labelled events before it."""
    labelled = [at for at, event in enumerate(events) if event.label]
    telling = sum(events[at].sensor.kind is not SensorKind.AMBIENT for at in labelled)
    if telling < FEWEST_LABELLED:
        raise ModelError(
            f"{telling} events have a label, and an evaluation needs {FEWEST_LABELLED}; "
            "use a labelled log, or 'homeadl label' for one without labels"
        )
    return labelled[2 * len(labelled) // 3]
