"""The compiled loop behind the C index, which would otherwise be quadratic in the people."""

import numpy as np
from numba import njit

from rheumrisk.arrays import Floats, Integers


@njit(cache=True, nogil=True)
def weight_below(
    step: Integers, rank: Integers, weight: Floats, at_step: Integers, at_rank: Integers, ranks: int
) -> Floats:
    """For each `at_step` and `at_rank`, the weight added by that step at lower ranks.

    Weight at the same rank counts a half. Both lists of steps must be sorted. The totals are kept
    in a binary indexed tree (Fenwick 1994).
    """
    tree, tied, found = np.zeros(ranks + 1), np.zeros(ranks), np.empty(len(at_step))
    added = 0
    for asked in range(len(at_step)):
        while added < len(step) and step[added] <= at_step[asked]:
            tied[rank[added]] += weight[added]
            node = rank[added] + 1
            while node <= ranks:
                tree[node] += weight[added]
                node += node & -node
            added += 1
        node = at_rank[asked]
        total = tied[node] / 2
        while node > 0:
            total += tree[node]
            node -= node & -node
        found[asked] = total
    return found
