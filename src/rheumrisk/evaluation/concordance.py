"""The C index: how often someone with the event has a higher score than someone who outlasts them.

A person who has had a competing event outlasts everyone, since they can no longer have the event
(Wolbers et al. 2014, Biostatistics 15:526). Equal scores count a half.
"""

from typing import NamedTuple

import lazy_loader
import numpy as np

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.risk_sets import RiskSets
from rheumrisk.evaluation.censoring import Censoring

# A study with no follow-up need not wait for numba.
kernel = lazy_loader.load("rheumrisk.evaluation.concordance_kernel", suppress_warning=True)


class Concordance(NamedTuple):
    """A C index, with each row's influence on it."""

    value: float
    influence: Floats


def concordance(
    sets: RiskSets,
    case: Booleans,
    competed: Booleans,
    score: Floats,
    weight: Floats,
    censoring: Censoring | None = None,
) -> Concordance:
    """Harrell's C, over the times of `sets`. With `censoring` it is Uno's (2011, Stat Med 30:1105).

    Uno's weights each pair by the inverse of the chance that it could be compared, so that it does
    not depend on how long people happened to be followed.
    """
    pairs = _Pairs(sets, case, np.unique(score, return_inverse=True)[1], weight)
    ones = np.ones(len(score))
    factor = censoring.factor if censoring else ones
    start = np.zeros_like(sets.stop) if sets.start is None else sets.start
    end = np.full_like(sets.stop, len(sets.times))
    at_risk = pairs.totals(factor**2, ones, start, sets.stop - case)
    gone = pairs.totals(factor, factor * competed, sets.stop, end)
    concordant, total = (at_risk[0] + gone[0]) @ weight
    if total <= 0:
        return Concordance(np.nan, np.full(len(score), np.nan))
    value = float(concordant / total)
    case_at_risk, other_at_risk, case_gone, other_gone = (
        (each[0] - value * each[1]) / total for each in (*at_risk, *gone)
    )
    influence = case_at_risk + other_at_risk + case_gone + other_gone
    if censoring:
        influence += censoring.influence(weight * (2 * case_at_risk + case_gone + other_gone))
    return Concordance(value, influence)


class _Pairs(NamedTuple):
    sets: RiskSets
    case: Booleans
    rank: Integers
    weight: Floats

    def totals(
        self, case_factor: Floats, other_factor: Floats, start: Integers, stop: Integers
    ) -> Floats:
        """Pair each case with the rows whose span of times, from `start` to `stop`, holds its own.

        The result is by role (as the case, as the other), by kind of pair (concordant, any) and by
        row. A row's totals have its partners' sampling weights, but not its own.
        """
        found = np.zeros((2, 2, len(self.case)))
        cases, others = np.flatnonzero(self.case), np.flatnonzero(other_factor * (stop > start))
        if not len(cases) or not len(others):
            return found
        when, late = self.sets.stop[cases] - 1, others[start[others] > 0]
        # A span is added at its start and taken away at its stop.
        ends, rows = np.append(start[others], stop[others]), np.append(others, others)
        share = (self.weight * other_factor)[others]
        lower = self._below(ends, rows, np.append(share, -share), when, cases)
        found[0][:, cases] = case_factor[cases] * lower

        share = (self.weight * case_factor)[cases]
        found[1][:, others] = self._below(when, cases, share, stop[others] - 1, others)
        found[1][:, late] -= self._below(when, cases, share, start[late] - 1, late)
        found[1, 0] = found[1, 1] - found[1, 0]
        found[1] *= other_factor
        return found

    def _below(
        self, step: Integers, rows: Integers, share: Floats, at_step: Integers, at_rows: Integers
    ) -> Floats:
        """The total `share` added by each `at_step`: of rows that rank below `at_rows`, and of all."""
        order, at_order = np.argsort(step), np.argsort(at_step)
        step, share, at_step = step[order], share[order], at_step[at_order]
        rank, at_rank = self.rank[rows[order]], self.rank[at_rows[at_order]]
        found = np.empty((2, len(at_step)))
        found[0, at_order] = kernel.weight_below(
            step, rank, share, at_step, at_rank, len(self.rank)
        )
        found[1, at_order] = np.append(0, np.cumsum(share))[np.searchsorted(step, at_step, "right")]
        return found
