"""The bootstrap: resampling people, and intervals from the replicates."""

from collections.abc import Iterator, Sequence

import numpy as np

from rheumrisk.arrays import Floats, Integers

_DRAWS_AT_ONCE = 2**18


def percentile_interval(replicates: Floats, level: float = 0.95) -> Floats:
    """The central interval of the rows that are defined; NaN if under half of them are."""
    defined = replicates[np.isfinite(replicates).reshape(len(replicates), -1).all(axis=1)]
    if 2 * len(defined) < len(replicates):
        return np.full((2, *replicates.shape[1:]), np.nan)
    return np.quantile(defined, [(1 - level) / 2, (1 + level) / 2], axis=0)


def resamples(sizes: Sequence[int], replicates: int, seed: int) -> Iterator[list[Integers]]:
    """Positions drawn with replacement within groups of these sizes, a few replicates at a time.

    Each item has a matrix for each group, with a row for each replicate.
    """
    random, at_once = np.random.default_rng(seed), replicates_at_once(sizes)
    for start in range(0, replicates, at_once):
        rows = min(at_once, replicates - start)
        yield [random.integers(size, size=(rows, size), dtype=np.uint32) for size in sizes]


def replicates_at_once(sizes: Sequence[int]) -> int:
    return max(1, _DRAWS_AT_ONCE // sum(sizes))
