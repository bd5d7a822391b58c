"""Breiman's random forest for a yes or no, whose leaves estimate a risk.

Its trees are those of scikit-learn's `RandomForestClassifier`, which a test holds it against. Each
column is ranked once for the whole forest, so a node counts its rows by rank and never sorts them.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from rheumrisk.arrays import Booleans, Floats, Integers

_LEAF = -1
# The columns of a tally: distinct rows, and the draws of them and of the cases among them.
_ROWS, _DRAWS, _CASES = range(3)


class RankedColumns(NamedTuple):
    """For each column, each row's rank among the distinct values, and the value of each rank."""

    ranks: Integers
    values: Floats

    @classmethod
    def of(cls, x: Floats) -> Self:
        ranks, values = np.empty(x.T.shape, np.uint32), np.zeros(x.T.shape)
        for index, column in enumerate(x.T):
            distinct, ranks[index] = np.unique(column, return_inverse=True)
            values[index, : len(distinct)] = distinct
        return cls(ranks, values)


class Tree(NamedTuple):
    """By node. A row goes to `left` if its `column` is at most `threshold`, and else to the next."""

    column: Integers
    threshold: Floats
    left: Integers
    risk: Floats


@dataclass(frozen=True)
class Forest:
    trees: list[Tree]

    @classmethod
    def grow(
        cls, x: Floats, case: Booleans, trees: int, leaf: int, sample: float, seed: int
    ) -> Self:
        """Each tree draws a proportion `sample` of the rows, and keeps `leaf` of them in a leaf.

        A node tries the square root of the number of columns, and splits by the Gini impurity.
        """
        random, columns = np.random.default_rng(seed), RankedColumns.of(x)
        size, tried = max(1, round(sample * len(x))), math.isqrt(x.shape[1])

        def tree() -> Tree:
            draws = np.bincount(random.integers(len(x), size=size), minlength=len(x))
            return Tree(*grow_tree(*columns, draws, case, leaf, tried, random.integers(2**32)))

        return cls([tree() for _ in range(trees)])

    def risk(self, x: Floats) -> Floats:
        """The mean, over the trees, of the proportion of cases in each row's leaf."""
        x, total = np.ascontiguousarray(x, dtype=np.float64), np.zeros(len(x))
        for tree in self.trees:
            _add_risks(*tree, x, total)
        return total / len(self.trees)


@njit(cache=True, nogil=True)
def grow_tree(
    ranks: Integers,
    values: Floats,
    draws: Integers,
    case: Booleans,
    leaf: int,
    tried: int,
    seed: int,
) -> tuple[Integers, Floats, Integers, Floats]:
    """The parts of a `Tree`, on rows that were each drawn `draws` times."""
    # In compiled code this seeds numba's own generator, and not NumPy's.
    np.random.seed(seed)  # noqa: NPY002
    rows = np.flatnonzero(draws).astype(np.uint32)
    most = 2 * (len(rows) // leaf) + 1
    column, left = np.full(most, _LEAF), np.zeros(most, np.int64)
    threshold, risk = np.zeros(most), np.zeros(most)
    # A node's rows are rows[starts[node] : ends[node]].
    starts, ends = np.zeros(most, np.int64), np.full(most, len(rows))
    tally = np.zeros((len(draws), 3), np.int32)
    occupied = np.zeros(len(draws) // 64 + 1, np.uint64)
    candidates = np.arange(len(ranks))
    node, nodes = 0, 1
    while node < nodes:
        own = rows[starts[node] : ends[node]]
        drawn = cases = 0
        for row in own:
            drawn += draws[row]
            cases += draws[row] * case[row]
        risk[node] = cases / drawn
        best, below, above, varied = -1.0, 0, 0, False
        for attempt in range(len(ranks) if len(own) >= 2 * leaf and 0 < cases < drawn else 0):
            # Columns that are constant in the node count as tried, unless all have been.
            if attempt >= tried and varied:
                break
            pick = np.random.randint(attempt, len(ranks))  # noqa: NPY002
            candidates[attempt], candidates[pick] = candidates[pick], candidates[attempt]
            lowest, highest = _count(ranks[candidates[attempt]], own, draws, case, tally, occupied)
            varied |= lowest < highest
            found = _best_cut(tally, occupied, lowest, highest, len(own), drawn, cases, leaf)
            if found[0] > best:
                (best, below, above), column[node] = found, candidates[attempt]
        if column[node] != _LEAF:
            low, high = values[column[node], below], values[column[node], above]
            halfway = low / 2 + high / 2
            threshold[node], left[node] = halfway if halfway < high else low, nodes
            middle = starts[node] + _partition(ranks[column[node]], own, below)
            starts[nodes], ends[nodes] = starts[node], middle
            starts[nodes + 1], ends[nodes + 1] = middle, ends[node]
            nodes += 2
        node += 1
    return column[:nodes], threshold[:nodes], left[:nodes], risk[:nodes]


@njit(cache=True, nogil=True)
def _count(
    ranks: Integers,
    rows: Integers,
    draws: Integers,
    case: Booleans,
    tally: Integers,
    occupied: Integers,
) -> tuple[int, int]:
    """Tally the rows by rank, set a bit for each rank that has any, and give the ranks' range."""
    lowest, highest = len(ranks), 0
    for row in rows:
        rank = ranks[row]
        tally[rank, _ROWS] += 1
        tally[rank, _DRAWS] += draws[row]
        tally[rank, _CASES] += draws[row] * case[row]
        occupied[rank >> 6] |= np.uint64(1) << np.uint64(rank & 63)
        lowest, highest = min(lowest, rank), max(highest, rank)
    return lowest, highest


@njit(cache=True, nogil=True, error_model="numpy")
def _best_cut(
    tally: Integers,
    occupied: Integers,
    lowest: int,
    highest: int,
    rows: int,
    drawn: int,
    cases: int,
    leaf: int,
) -> tuple[float, int, int]:
    """The best cut's purity, or -1 if none is allowed, and the ranks on either side of it.

    The Gini impurity of the two sides falls as the purity rises. This empties the tally.
    """
    best, below, above = -1.0, 0, 0
    left_rows = left_drawn = left_cases = previous = 0
    for word in range(lowest >> 6, (highest >> 6) + 1):
        bits, occupied[word] = occupied[word], 0
        while bits:
            rank = 64 * word + int(np.int64(trailing_zeros(bits)))
            bits &= bits - np.uint64(1)
            if leaf <= left_rows <= rows - leaf:
                right_cases, right_drawn = cases - left_cases, drawn - left_drawn
                purity = left_cases**2 / left_drawn + right_cases**2 / right_drawn
                if purity > best:
                    best, below, above = purity, previous, rank
            left_rows += tally[rank, _ROWS]
            left_drawn += tally[rank, _DRAWS]
            left_cases += tally[rank, _CASES]
            tally[rank, _ROWS] = tally[rank, _DRAWS] = tally[rank, _CASES] = 0
            previous = rank
    return best, below, above


@njit(cache=True, nogil=True)
def _partition(ranks: Integers, rows: Integers, below: int) -> int:
    """Move the rows whose rank is at most `below` to the front, and count them."""
    count = 0
    for position in range(len(rows)):
        row = rows[position]
        rows[position], rows[count] = rows[count], row
        count += ranks[row] <= below
    return count


@njit(cache=True, nogil=True)
def _add_risks(
    column: Integers, threshold: Floats, left: Integers, risk: Floats, x: Floats, total: Floats
) -> None:
    for row in range(len(x)):
        node = 0
        while column[node] != _LEAF:
            node = left[node] + (x[row, column[node]] > threshold[node])
        total[row] += risk[node]
