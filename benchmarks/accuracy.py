"""Accuracy on later days with a home's own labels, and what the swarm adds to it.

python -m benchmarks.accuracy CACHE LOG... [--searches]
"""

from collections.abc import Callable, Sequence
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.homes import Figures, Home, arguments, mean_of, read_homes, score, show
from homeadl.recognition.arrays import Floats
from homeadl.recognition.model import SIGHTS
from homeadl.training import school
from homeadl.training.fit import train
from homeadl.training.growth import Grown
from homeadl.training.pupil import Pupil
from homeadl.training.swarm import Found, Swarm, search


def at_random(tries: Callable[[Swarm], int]) -> Callable[..., Found]:
    """A stand-in for the swarm's search: the best of its starting point and random others."""

    def best(
        fitness: Callable[[Floats], float],
        size: int,
        swarm: Swarm,
        start: Sequence[float],
        **_: Any,
    ) -> Found:
        points = np.random.default_rng(0).random((tries(swarm), size))
        points[0] = start
        scores = [fitness(point) for point in points]
        return Found(points[np.argmax(scores)], max(scores), [max(scores)])

    return best


SEARCHES = {
    "untuned": at_random(lambda _: 1),
    "random search": at_random(lambda swarm: swarm.particles * swarm.iterations),
    "swarm": search,
}


def compare(home: Home) -> dict[str, Figures]:
    """Each search, on the very same trees."""
    grown: dict[bool, list[Grown]] = {}
    grow, figures = school.grow, {}

    def grow_once(pupil: Pupil, *rest: Any) -> list[Grown]:
        return grown.get(pupil.hindsight) or grown.setdefault(pupil.hindsight, grow(pupil, *rest))

    for name, way in SEARCHES.items():
        with patch.multiple(school, grow=grow_once, search=way):
            model = train([(home.past, home.zone)], adviser=home.starter)
        figures[name] = score(home.label(model))
        figures[name] |= {(s, "fitness"): model.scores[s]["convergence"][-1] for s in SIGHTS}
    return figures


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--searches", action="store_true", help="compare ways of tuning")
    asked = parser.parse_args()
    homes = read_homes(asked)
    if asked.searches:
        found = [compare(home) for home in homes]
        means = {name: mean_of([one[name] for one in found]) for name in SEARCHES}
        show("Means over the homes", means, mean=False)
    else:
        labelled = {home.name: home.label(home.model) for home in homes}
        show("The last third", {name: score(rows) for name, rows in labelled.items()})
        pooled = score(pd.concat(labelled.values()))
        print("Calibration of all homes together:", [pooled[s, "calibration"] for s in SIGHTS])


if __name__ == "__main__":
    main()
