"""Real homes for the accuracy benchmarks, with models that have not seen what they are scored on.

Models are kept in a cache folder, which must be emptied after any change to training.
"""

import argparse
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec import structs

from homeadl.events import Event
from homeadl.events.activities import group_of
from homeadl.recognition.model import SIGHTS, Model
from homeadl.recognition.recogniser import MEMORY, label_log
from homeadl.sources.casas import read_log
from homeadl.training.fit import train
from homeadl.training.measures import calibration_error, count_doses
from homeadl.training.results import Result, in_time_order, two_thirds
from homeadl.training.starter import build

Figures = dict[tuple[str, str], float]


class Home:
    """One labelled log. Its first two thirds are the ``past``, and the rest is scored."""

    def __init__(self, path: Path, cache: Path, neighbours: Sequence["Home"]) -> None:
        log = read_log(path)
        self.name, self.events, self.zone = path.name.partition(".")[0], log.events, log.zone
        self.past = self.events[: two_thirds(self.events)]
        self.cache = cache / self.name
        self.cache.mkdir(parents=True, exist_ok=True)
        self._neighbours = neighbours

    @cached_property
    def starter(self) -> Model:
        """A starter model, built as the shipped one is, from the other homes alone."""
        others = [(home.events, home.zone) for home in self._neighbours if home is not self]
        return self._kept("starter", lambda: build(others))

    @cached_property
    def model(self) -> Model:
        """What ``homeadl train`` makes of the past, but with ``starter`` to fall back on."""
        model = self._kept("model", lambda: train([(self.past, self.zone)]))
        return replace(model, adviser=self.starter)

    def label(self, model: Model, events: Sequence[Event] | None = None) -> pd.DataFrame:
        """Each sight's rows for the last third; for other ``events`` in that time, if given."""
        since = self.events[len(self.past)].time
        heard = [event for event in events or self.events if event.time >= since - MEMORY]
        first = next(at for at, event in enumerate(heard) if event.time >= since)
        both = label_log(model, self.zone, [structs.replace(e, label=None) for e in heard])
        return pd.concat(
            in_time_order(heard[first:], [label.activity for label in labels[first:]])
            .join(pd.Series([label.confidence for label in labels[first:]], name="confidence"))
            .assign(sight=sight)
            for sight, labels in zip(SIGHTS, both, strict=True)
        )

    def _kept(self, name: str, make: Callable[[], Model]) -> Model:
        file = self.cache / f"{name}.npz"
        if not file.exists():
            make().save(file)
        return Model.load(file)


def score(labelled: pd.DataFrame, *, coarse: bool = False) -> Figures:
    figures = {}
    for sight, rows in labelled.groupby("sight"):
        if coarse:
            rows[["truth", "said"]] = rows[["truth", "said"]].map(group_of)
        result, right = Result("", rows), (rows["truth"] == rows["said"]).to_numpy()
        doses = count_doses(*(rows[column].to_numpy() for column in ("start", "truth", "said")))
        figures |= {
            (sight, "accuracy"): result.scores.accuracy,
            (sight, "macro F1"): result.scores.macro_f1,
            (sight, "per second"): result.per_second,
            (sight, "dose F1"): 2 * doses.right / max(doses.true + doses.said, 1),
            (sight, "calibration"): calibration_error(rows["confidence"].to_numpy(), right),
        }
    return figures


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cache", type=Path)
    parser.add_argument("logs", type=Path, nargs="+")
    return parser


def read_homes(asked: argparse.Namespace) -> list[Home]:
    homes: list[Home] = []
    homes += [Home(path, asked.cache, homes) for path in asked.logs]
    return homes


def show(title: str, rows: Mapping[str, Figures], *, mean: bool = True) -> None:
    table = pd.DataFrame(rows).T
    if mean:
        table.loc["mean"] = table.mean()
    text = table.to_string(float_format=lambda x: f"{x:.3f}" if x <= 1 else f"{x:.0f}", na_rep="-")
    print(f"{title}\n{text}\n", flush=True)


def mean_of(rows: Sequence[Figures]) -> Figures:
    return {key: float(np.mean([row[key] for row in rows])) for key in rows[0]}
