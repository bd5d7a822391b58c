"""The genetic operators of Lufkin et al. (2021). A subset is a row of booleans."""

from collections.abc import Callable

import numpy as np

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.search.settings import GaSettings

# Turns any subsets into ones that the search allows.
type Repair = Callable[[Booleans, np.random.Generator], Booleans]


def allow_any(masks: Booleans, random: np.random.Generator) -> Booleans:
    return masks


def first_generation(
    columns: int, genetics: GaSettings, random: np.random.Generator, repair: Repair = allow_any
) -> Booleans:
    """Random subsets that all have the leading columns, which are at most half of them."""
    population = random.random((genetics.population, columns)) < 0.5
    population[:, : min(genetics.leading, columns // 2)] = True
    return repair(population, random)


def next_generation(
    population: Booleans,
    scores: Floats,
    genetics: GaSettings,
    random: np.random.Generator,
    repair: Repair = allow_any,
) -> Booleans:
    elites = distinct_best(population, scores, int(np.ceil(genetics.elites * len(population))))
    parents = rank_selection(
        scores, len(population) - len(elites), genetics.selection_pressure, random
    )
    children = one_point_crossover(population[parents], genetics.crossover, random)
    children = repair(flip_one_bit(children, genetics.mutation, random), random)
    return np.vstack([population[elites], children])


def distinct_best(population: Booleans, scores: Floats, count: int) -> list[int]:
    """The positions of the best `count` different subsets."""
    first_seen: dict[bytes, int] = {}
    for position in np.argsort(-scores, kind="stable").tolist():
        if len(first_seen) == count:
            break
        first_seen.setdefault(population[position].tobytes(), position)
    return list(first_seen.values())


def rank_selection(
    scores: Floats, count: int, pressure: float, random: np.random.Generator
) -> Integers:
    """Eq. 7: the best is drawn `pressure` times as often as the average, the worst `2 - pressure`."""
    chances = np.linspace(2 - pressure, pressure, len(scores)) / len(scores)
    return random.choice(np.argsort(scores, kind="stable"), count, p=chances)


def one_point_crossover(parents: Booleans, chance: float, random: np.random.Generator) -> Booleans:
    """Each pair of neighbours swaps, with this chance, everything past a random cut."""
    pairs, columns = len(parents) // 2, parents.shape[1]
    cuts = random.integers(1, max(columns, 2), (pairs, 1))
    swapped = (np.arange(columns) >= cuts) & (random.random((pairs, 1)) < chance)
    first, second = slice(0, 2 * pairs, 2), slice(1, 2 * pairs, 2)
    differences = swapped & (parents[first] ^ parents[second])
    children = parents.copy()
    children[first] ^= differences
    children[second] ^= differences
    return children


def flip_one_bit(population: Booleans, chance: float, random: np.random.Generator) -> Booleans:
    mutants = np.flatnonzero(random.random(len(population)) < chance)
    flipped = population.copy()
    flipped[mutants, random.integers(population.shape[1], size=len(mutants))] ^= True
    return flipped
