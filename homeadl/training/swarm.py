"""Particle swarm optimisation, by pyswarms, over the unit cube."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from homeadl.recognition.arrays import Floats

# Left to itself, importing pyswarms writes report.log and replaces the program's logging.
os.environ["LOG_CFG"] = str(Path(__file__).with_name("pyswarms.yaml"))

from pyswarms.single import GlobalBestPSO


class Swarm(NamedTuple):
    """A swarm's size and coefficients. ``top_speed`` is a share of each side of the cube."""

    particles: int
    iterations: int
    inertia: float = 0.6
    cognitive: float = 1.5
    social: float = 1.5
    top_speed: float = 0.25


class Found(NamedTuple):
    """The best point, its fitness, and the best fitness after each iteration."""

    point: Floats
    fitness: float
    history: list[float]


def search(
    fitness: Callable[[Floats], float],
    dimensions: int,
    swarm: Swarm,
    *,
    seed: int,
    start: Sequence[float] | None = None,
    carry_on: Callable[[float], bool] = lambda _: True,
) -> Found:
    """Maximise ``fitness``. One particle begins at ``start``, so the result is never worse.

    ``carry_on`` hears the share done after each iteration, and ends the search by saying no.

    >>> found = search(lambda point: -abs(point[0] - 0.3), 1, Swarm(10, 20), seed=0)
    >>> round(float(found.point[0]), 2)
    0.3
    """
    points = np.random.default_rng(seed).random((swarm.particles, dimensions))
    if start is not None:
        points[0] = start
    history: list[float] = []
    best = Found(points[0], -np.inf, history)

    def costs(positions: Floats) -> Floats:
        nonlocal best
        scores = np.array([fitness(position) for position in positions])
        if scores.max() > best.fitness:
            best = Found(positions[scores.argmax()].copy(), float(scores.max()), history)
        history.append(best.fitness)
        if not carry_on(len(history) / swarm.iterations):
            raise TimeoutError  # pyswarms has no other way to stop early
        return -scores

    outer_state = np.random.get_state()  # pyswarms draws from numpy's global generator
    np.random.seed(seed)
    try:
        GlobalBestPSO(
            swarm.particles,
            dimensions,
            {"w": swarm.inertia, "c1": swarm.cognitive, "c2": swarm.social},
            bounds=(np.zeros(dimensions), np.ones(dimensions)),
            bh_strategy="nearest",
            velocity_clamp=(-swarm.top_speed, swarm.top_speed),
            init_pos=points,
        ).optimize(costs, swarm.iterations, verbose=False)
    except TimeoutError:
        pass
    finally:
        np.random.set_state(outer_state)
    return best
