"""Train a model on labelled events."""

from collections.abc import Callable, Iterable, Sequence
from datetime import tzinfo

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from homeadl.errors import ModelError
from homeadl.events import Event, SensorKind
from homeadl.recognition import features
from homeadl.recognition.model import Model, Voter
from homeadl.recognition.stream import Encoder
from homeadl.training.growth import Cut, Grown

BUDGET_S = 300.0


def train(
    logs: Sequence[tuple[Iterable[Event], tzinfo]],
    *,
    seed: int = 0,
    budget_s: float = BUDGET_S,
    report: Callable[[str, float], None] = lambda _stage, _share: None,
    starter: bool = False,
) -> Model:
    """A model of the labelled events in ``logs``."""
    kept = [
        ([e for e in events if e.sensor.kind is not SensorKind.AMBIENT], zone)
        for events, zone in logs
    ]
    activities = sorted({e.label for events, _ in kept for e in events if e.label})
    if not activities:
        raise ModelError("no event has a label; correct a few episodes, or use a labelled log")
    sensors = [] if starter else sorted({e.sensor.name for events, _ in kept for e in events})
    voters = []
    for describe in (features.live, features.settled):
        report("Growing", len(voters) / 2)
        tables, labels = [], []
        for events, zone in kept:
            stream, _ = Encoder(sensors, zone).encode(events)
            rows = np.flatnonzero([e.label is not None for e in events])[:: 8 if starter else 1]
            tables += [
                describe(stream, rows[at : at + 2048], len(sensors))
                for at in range(0, len(rows), 2048)
            ]
            labels += [activities.index(events[row].label or "") for row in rows]
        forest = RandomForestClassifier(
            24,
            criterion="entropy",
            max_features=0.08,
            max_samples=min(len(labels), 5000),
            random_state=seed,
        )
        grown = Grown(forest.fit(np.concatenate(tables), labels).estimators_, len(activities))
        voters.append(
            Voter(grown.cut(Cut(24, 30, 30 if starter else 2)), np.bincount(labels) ** -0.25)
        )
    return Model(tuple(activities), tuple(sensors), *voters)
