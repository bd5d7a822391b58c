"""Cox's partial likelihood at one linear predictor, with Efron's (1977) rule for tied times.

Of d events at one time, the j-th has a risk set from which j/d of each of them has gone. With
weights, each of the d counts for their mean weight, as in R's `coxph`.
"""

import numpy as np

from rheumrisk.arrays import Floats, row_blocks
from rheumrisk.estimation.risk_sets import RiskSets, kernels

# Log relative hazards further than this from a middle one would overflow.
_WIDEST = 150.0


class PartialLikelihood:
    """`by_event` has each event's term. `hazard` has the baseline's steps, for a predictor of `centre`.

    Where a method takes `over_time`, each event time's term is multiplied by its value there. That
    gives the derivatives for a coefficient that changes with time.
    """

    def __init__(self, sets: RiskSets, linear: Floats, weight: Floats | float) -> None:
        self.sets, self.weight = sets, np.full(len(linear), weight, dtype=float)
        some = np.sort(linear[:: 1 + len(linear) // 100])
        self.centre = float(some[len(some) // 2]) if len(some) else 0.0
        self.linear = np.subtract(linear, self.centre, dtype=float).clip(-_WIDEST, _WIDEST)
        self.relative = np.exp(self.linear)
        self.weighted_relative = self.weight * self.relative
        totals = sets.totals(self.weighted_relative)
        self.by_event, sums = kernels.sums_over_ties(
            sets.events, sets.ends_of_ties, self.weight, self.linear, *totals
        )
        self.hazard, self._hazard_gone = sums[:2]
        self._squared, self._shares = sums[2:5], sums[5:]

    def expected_events(self, over_time: Floats | float = 1.0) -> Floats:
        """Each row's cumulative hazard while it was at risk."""
        return self.relative * self._while_at_risk(
            over_time * self.hazard, over_time * self._hazard_gone
        )

    def derivatives(self, x: Floats, over_time: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """The gradient, and minus the Hessian. `over_time` must not be negative."""
        over_time = np.full(len(self.hazard), over_time)
        expected = self.expected_events(over_time)
        gradient = (self.weight * (self._observed(over_time) - expected)) @ x
        totals = self.sets.totals(self.weighted_relative, x)
        means = kernels.mean_factors(*totals, self._squared, over_time)
        hessian, roots = -(means.T @ means), np.sqrt(np.maximum(self.weight * expected, 0))
        for block, root in zip(row_blocks(x), row_blocks(roots), strict=True):
            scaled = block * root[:, None]
            hessian += scaled.T @ scaled
        return gradient, hessian

    def scores(self, x: Floats, over_time: Floats | float = 1.0) -> Floats:
        """Each row's score residuals, before its own weight is applied."""
        sets, over_time = self.sets, np.full(len(self.hazard), over_time)
        at_risk, with_event = sets.totals(self.weighted_relative, x)

        def means(whole: Floats, gone: Floats) -> Floats:
            """The risk sets' means at each time, weighted as in these two sums over its ties."""
            return (over_time * whole)[:, None] * at_risk - (over_time * gone)[:, None] * with_event

        found = self._while_at_risk(means(*self._squared[:2]), means(*self._squared[1:]))
        found *= self.relative[:, None]
        found += x * (self._observed(over_time) - self.expected_events(over_time))[:, None]
        found[sets.events] -= means(*self._shares)[sets.time_of_event]
        return found

    def hazard_influences(self, x: Floats, over_time: Floats) -> tuple[Floats, Floats]:
        """For the total of the hazard's steps times `over_time`: its derivatives.

        They are those in each row's weight, and those in the coefficients of `x`.
        """
        by_row = -self.relative * self._while_at_risk(*(over_time * self._squared[:2]))
        return by_row + self._observed(over_time * self._shares[0]), (self.weight * by_row) @ x

    def _while_at_risk(self, whole: Floats, gone: Floats) -> Floats:
        """Each row's total over its times at risk, less the part of its own time that it missed."""
        total = self.sets.while_at_risk(whole)
        total[self.sets.events] -= gone[self.sets.time_of_event]
        return total

    def _observed(self, over_time: Floats) -> Floats:
        observed = np.zeros(len(self.linear))
        observed[self.sets.events] = over_time[self.sets.time_of_event]
        return observed
