"""What a search has found by the end of a generation."""

from collections import Counter
from typing import Self

from rheumrisk.records import Record
from rheumrisk.search.genetic import SearchState

MOST_FINALISTS = 100


class SearchOutcome(Record):
    """The history, the number of new subsets in each generation, and the best subsets in order."""

    history: list[tuple[float, float, float]]
    new_subsets: list[int]
    finalists: list[list[bool]]
    scores: list[float]

    @classmethod
    def of(cls, state: SearchState, generation: int) -> Self:
        """The outcome at `generation`, even if the search has gone further."""
        new = Counter(each.generation for each in state.memory.values())
        finalists, scores = state.finalists(generation, MOST_FINALISTS)
        return cls(
            history=state.history[:generation],
            new_subsets=[new[number] for number in range(1, generation + 1)],
            finalists=finalists.tolist(),
            scores=scores.tolist(),
        )
