"""Feature selection by a binary genetic algorithm."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.svm import SVC

from homeadl.wearable.arrays import Floats, Ints, Mask
from homeadl.wearable.extra import require
from homeadl.wearable.selectors import Selector, held_out_accuracy


class GeneticSelector(Selector):
    """Breeds subsets of the columns, by roulette on the held-out accuracy of ``estimator``.

    The defaults are the paper's. One of the first generation has every column, and the fittest
    always survives, so the result never scores below no selection. After ``fit``,
    ``best_fitness_`` and ``mean_fitness_`` trace the generations.
    """

    def __init__(
        self,
        estimator: Any = None,
        population: int = 20,
        generations: int = 50,
        crossover: float = 0.8,
        mutation: float = 0.01,
        max_samples: int = 3600,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.population = population
        self.generations = generations
        self.crossover = crossover
        self.mutation = mutation
        self.max_samples = max_samples
        self.random_state = random_state

    def _choose(self, X: Floats, classes: Ints, people: Any, random: np.random.Generator) -> Mask:
        classifier = SVC() if self.estimator is None else self.estimator
        generations: list[list[float]] = []

        @cache
        def fitness(genes: tuple[int, ...]) -> float:
            columns = np.flatnonzero(genes)
            if not columns.size:
                return 1e-12  # roulette needs a slice for everyone
            return max(held_out_accuracy(classifier, X[:, columns], classes, people), 1e-9)

        def record(population: Ints) -> None:
            generations.append([fitness(tuple(genes)) for genes in population])

        # PyGAD's own operators read these two probabilities differently from the paper.
        def cross(parents: Ints, shape: tuple[int, int], _: Any) -> Ints:
            mothers, fathers = parents[: shape[0]], np.roll(parents, 1, axis=0)[: shape[0]]
            cuts = random.integers(1, max(shape[1], 2), size=(shape[0], 1))
            crossed = random.random((shape[0], 1)) < self.crossover
            return np.where(crossed & (np.arange(shape[1]) >= cuts), fathers, mothers)

        def mutate(children: Ints, _: Any) -> Ints:
            return np.where(random.random(children.shape) < self.mutation, 1 - children, children)

        first = (random.random((self.population, X.shape[1])) < 0.75).astype(int)
        first[0] = 1
        record(first)
        search = require("pygad").GA(
            initial_population=first,
            gene_type=int,
            num_generations=self.generations,
            num_parents_mating=self.population,
            parent_selection_type="rws",
            keep_elitism=1,
            fitness_func=lambda _, genes, __: fitness(tuple(genes)),
            crossover_type=cross,
            mutation_type=mutate,
            on_generation=lambda search: record(search.population),
            random_seed=int(random.integers(2**31)),
            suppress_warnings=True,
        )
        search.run()
        self.best_fitness_ = np.max(generations, axis=1)
        self.mean_fitness_ = np.mean(generations, axis=1)
        best = max(search.population, key=lambda genes: (fitness(tuple(genes)), -genes.sum()))
        return np.asarray(best, dtype=bool)
