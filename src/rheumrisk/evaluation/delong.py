"""The AUC's sampling error by DeLong, DeLong and Clarke-Pearson (1988)."""

import numpy as np
from numpy.typing import ArrayLike

from rheumrisk.arrays import Booleans, Floats, as_finite, as_outcome
from rheumrisk.evaluation.estimate import Estimate


def placements(case: Booleans, score: Floats, weight: Floats | None = None) -> Floats:
    """For a case, the share of controls that score lower; for a control, of cases that score higher."""
    weight = np.ones(len(case)) if weight is None else weight
    ranks = np.unique(score, return_inverse=True)[1]

    def share_below(group: Booleans) -> Floats:
        at = np.bincount(ranks, weight * group)
        below: Floats = (np.cumsum(at) - at / 2) / at.sum()
        return below[ranks]

    return np.where(case, share_below(~case), 1 - share_below(case))


def delong_auc(y: ArrayLike, score: ArrayLike) -> Estimate:
    """The empirical AUC with DeLong's standard error and interval."""
    case = as_outcome(y)
    return from_placements(case, placements(case, as_finite(score, len(case), 1, "score")))


def delong_test(y: ArrayLike, old_score: ArrayLike, new_score: ArrayLike) -> Estimate:
    """The new score's AUC minus the old one's, on the same people."""
    case = as_outcome(y)
    old = placements(case, as_finite(old_score, len(case), 1, "old_score"))
    new = placements(case, as_finite(new_score, len(case), 1, "new_score"))
    return from_placements(case, new - old)


def from_placements(case: Booleans, values: Floats) -> Estimate:
    groups = values[case], values[~case]
    variance = sum(group.var(ddof=1) / len(group) if len(group) > 1 else np.nan for group in groups)
    return Estimate(float(values[case].mean()), float(np.sqrt(variance)))
