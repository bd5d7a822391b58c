"""The genetic algorithm: score a generation's new subsets in fixed chunks, then breed the next."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.search.operators import Repair, allow_any, first_generation, next_generation
from rheumrisk.search.settings import GaSettings

# Scores chunks in any order, and gives back each one with its scores.
type ChunkScorer = Callable[[list[Booleans]], Iterable[tuple[Booleans, Floats]]]


class ScoredSubset(NamedTuple):
    score: float
    generation: int


@dataclass
class SearchState:
    """All that a search needs to go on. A generation's random numbers follow from `seed`.

    `population` is the generation being scored. `history` has the best, mean and median of each
    finished one, and `memory` every subset scored, with the generation that first had it.
    """

    seed: int
    population: Booleans
    history: list[tuple[float, float, float]] = field(default_factory=list)
    memory: dict[bytes, ScoredSubset] = field(default_factory=dict)

    @classmethod
    def start(
        cls, columns: int, genetics: GaSettings, seed: int, repair: Repair = allow_any
    ) -> Self:
        random = np.random.default_rng([seed, 0])
        return cls(seed, first_generation(columns, genetics, random, repair))

    def known_at(self, generation: int) -> dict[bytes, ScoredSubset]:
        return {key: each for key, each in self.memory.items() if each.generation <= generation}

    def finalists(self, generation: int, count: int) -> tuple[Booleans, Floats]:
        """The best subsets up to a generation, with their scores. Of equals, the smaller wins."""
        known = self.known_at(generation)
        # A model needs a column, even on data where none helps.
        known.pop(bytes(self.population.shape[1]), None)
        best = sorted(known, key=lambda key: (-known[key].score, key.count(1), key))[:count]
        return as_masks(best, self.population.shape[1]), np.array(
            [known[key].score for key in best]
        )


def as_masks(keys: Iterable[bytes], columns: int) -> Booleans:
    return np.frombuffer(b"".join(keys), dtype=bool).reshape(-1, columns)


def one_by_one(fitness: Callable[[Booleans], Floats]) -> ChunkScorer:
    return lambda chunks: ((chunk, fitness(chunk)) for chunk in chunks)


def evolve(
    state: SearchState,
    genetics: GaSettings,
    until: int,
    score: ChunkScorer,
    chunk_size: int,
    repair: Repair = allow_any,
) -> Iterator[None]:
    """Advance `state` to the end of generation `until`, pausing wherever it can be saved."""
    while (generation := len(state.history) + 1) <= until:
        keys = _keys(state.population)
        for chunk, scores in score(_unscored_chunks(state, keys, generation, chunk_size)):
            for key, value in zip(_keys(chunk), scores.tolist(), strict=True):
                state.memory[key] = ScoredSubset(value, generation)
            yield
        scores = np.array([state.memory[key].score for key in keys])
        random = np.random.default_rng([state.seed, generation])
        state.population = next_generation(state.population, scores, genetics, random, repair)
        state.history.append((float(scores.max()), float(scores.mean()), float(np.median(scores))))
        yield


def _keys(masks: Booleans) -> list[bytes]:
    keys: list[bytes] = np.ascontiguousarray(masks).view(f"V{masks.shape[1]}").ravel().tolist()
    return keys


def _unscored_chunks(
    state: SearchState, keys: list[bytes], generation: int, size: int
) -> list[Booleans]:
    # Rounding can depend on what shares a chunk. So the cuts ignore the number of ranks, and also
    # what an interrupted run has already scored of this generation.
    memory = state.memory
    new = [k for k in dict.fromkeys(keys) if k not in memory or memory[k].generation == generation]
    if not new:
        return []
    chunks = np.array_split(as_masks(new, state.population.shape[1]), -(-len(new) // size))
    return [chunk for chunk in chunks if chunk[0].tobytes() not in memory]
