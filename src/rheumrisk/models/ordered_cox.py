"""Cox's partial likelihood as running totals, for samplers that want it at very many points.

With the rows in order from the last to leave to the first, those at risk at any time are a leading
run of them, less those who have not yet entered. `cox.stan` makes the same sums.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rheumrisk.arrays import Floats, Integers
from rheumrisk.estimation.cox import Cox

_RULED_OUT = 1e6


@dataclass(frozen=True)
class OrderedCox:
    """The ordered rows `x`, the events' total of them, and then an entry for each event.

    The first `with_ties` rows have not left before its time, and the first `without_ties` of those
    have no event then. By Efron's rule the share `gone` of the others has left. The first
    `not_entered` of the rows in `late` are not yet at risk.
    """

    x: Floats
    event_total: Floats
    with_ties: Integers
    without_ties: Integers
    gone: Floats
    late: Integers
    not_entered: Integers

    @classmethod
    def of(cls, design_matrix: Floats, cause: Cox) -> Self:
        sets = cause.risk_sets
        start = np.zeros_like(sets.stop) if sets.start is None else sets.start
        rows = np.flatnonzero(sets.stop > start)
        rows = rows[np.lexsort((sets.happened[rows], -sets.stop[rows]))]
        time, start = sets.time_of_event, start[rows]
        tied = np.bincount(time)[time]
        with_ties = np.searchsorted(-sets.stop[rows], -time)
        late = np.argsort(-start, kind="stable")[: np.count_nonzero(start)]
        return cls(
            design_matrix[rows],
            design_matrix[sets.events].sum(axis=0),
            with_ties,
            with_ties - tied,
            (np.arange(len(time)) - np.searchsorted(time, time)) / tied,
            late,
            np.searchsorted(-start[late], -time),
        )

    def log_likelihood(self, coefficients: Floats) -> Floats:
        """For each row of `coefficients`."""
        linear = coefficients @ self.x.T
        largest = linear.max(axis=1)
        linear -= largest[:, None]
        relative = np.exp(linear, out=linear)
        staying = _running_totals(relative)
        at_risk = (1 - self.gone) * staying[:, self.with_ties]
        at_risk += self.gone * staying[:, self.without_ties]
        at_risk -= _running_totals(relative[:, self.late])[:, self.not_entered]
        # A total is lost in rounding only beside a relative hazard that the data rule out.
        logs = np.log(at_risk, out=np.full_like(at_risk, _RULED_OUT), where=at_risk > 0)
        return coefficients @ self.event_total - logs.sum(axis=1) - len(self.gone) * largest


def _running_totals(values: Floats) -> Floats:
    """Each row's totals of its first 0, 1, 2 and so on."""
    totals = np.zeros((len(values), values.shape[1] + 1))
    np.cumsum(values, axis=1, out=totals[:, 1:])
    return totals
