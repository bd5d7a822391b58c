"""The fitness that a search's settings name. Only that one is imported, as each is slow to load."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rheumrisk import search
from rheumrisk.search.fixed_size import FixedSize
from rheumrisk.search.operators import Repair, allow_any
from rheumrisk.search.quadratic_fitness import QuadraticFitness
from rheumrisk.search.specification import FixedSizeSpecification, SearchSpecification

if TYPE_CHECKING:
    from rheumrisk.search.fitness import Fitness


class SearchProblem(NamedTuple):
    """A search's data, how it scores subsets, and how it keeps to those that are allowed."""

    data: dict[str, np.ndarray]
    fitness: "Fitness | QuadraticFitness"
    repair: Repair


def problem_of(specification: SearchSpecification, data: dict[str, np.ndarray]) -> SearchProblem:
    if isinstance(specification, FixedSizeSpecification):
        allowed = FixedSize(specification.size, data["needs"], data["always"])
        return SearchProblem(data, QuadraticFitness.from_arrays(data), allowed.repair)
    fitness = fitness_of(specification, data, specification.algorithm.fitness)
    return SearchProblem(data, fitness, allow_any)


def fitness_of(
    specification: SearchSpecification, data: dict[str, np.ndarray], kind: str
) -> "Fitness":
    if kind == "stan":
        return search.StanFitness(
            **data, prior_scale=specification.prior_scale, seed=specification.seed
        )
    return search.ModeFitness(**data, prior_scale=specification.prior_scale)
