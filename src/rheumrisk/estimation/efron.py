"""Cox's partial likelihood at one linear predictor, with Efron's (1977) rule for tied times.

Of d events at one time, the j-th has a risk set from which j/d of each of them has gone. With
weights, each of the d counts for their mean weight, as in R's `coxph`.
"""

from functools import cached_property

import numpy as np

from rheumrisk.arrays import Floats
from rheumrisk.estimation.risk_sets import RiskSets

# Log relative hazards further than this from their mean would overflow.
_WIDEST = 150.0


class PartialLikelihood:
    """Where a method takes `over_time`, each event time's term is multiplied by its value there.

    That gives the derivatives for a coefficient that changes with time.
    """

    def __init__(self, sets: RiskSets, linear: Floats, weight: Floats | float) -> None:
        self.sets, self.weight = sets, np.broadcast_to(weight, len(linear))
        self.centre = float(np.clip(linear, -_WIDEST, _WIDEST).mean()) if len(linear) else 0.0
        self.linear = np.clip(linear.astype(float) - self.centre, -_WIDEST, _WIDEST)
        self.relative = np.exp(self.linear)
        self.weighted_relative = self.weight * self.relative
        at_risk, with_event = sets.totals(self.weighted_relative)
        # From here on, each array has a value for each event. One with no weight is in no tie.
        time, own_weight = sets.time_of_event, self.weight[sets.events]
        counted = own_weight > 0
        tied = sets.by_time(counted)
        rank = np.cumsum(counted) - 1 - (np.cumsum(tied) - tied)[time]
        self._tied = tied.clip(min=1)[time]
        self._gone = counted * rank / self._tied
        self._mean_weight = counted * sets.by_time(own_weight)[time] / self._tied
        remaining = np.maximum(at_risk, with_event)[time] - self._gone * with_event[time]
        self._remaining = np.where(counted, remaining, 1.0)
        self._hazard = self._mean_weight / self._remaining

    @property
    def by_event(self) -> Floats:
        """Each event's term of the log likelihood."""
        events = self.sets.events
        own = self.weight[events] * self.linear[events]
        return own - self._mean_weight * np.log(self._remaining)

    @cached_property
    def hazard(self) -> Floats:
        """The baseline hazard's step at each time, for a linear predictor of `centre`."""
        return self.sets.by_time(self._hazard)

    def expected_events(self, over_time: Floats | float = 1.0) -> Floats:
        """Each row's cumulative hazard while it was at risk."""
        total = self.sets.while_at_risk(over_time * self.hazard)
        gone = over_time * self.sets.by_time(self._hazard * self._gone)
        total[self.sets.events] -= gone[self.sets.time_of_event]
        return self.relative * total

    def derivatives(self, x: Floats, over_time: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """The gradient, and minus the Hessian. `over_time` must not be negative."""
        expected = self.expected_events(over_time)
        gradient = (self.weight * (self._observed(over_time) - expected)) @ x
        scaled = x * np.sqrt((self.weight * expected).clip(min=0))[:, None]
        at_risk, with_event = self.sets.totals(self.weighted_relative, x)
        first, second, third = (over_time * each for each in self._squared_sums)
        # The square is completed, so that the means' outer products take two products, not four.
        shift = np.divide(second, first, out=np.zeros_like(first), where=first > 0)
        means = (at_risk - shift[:, None] * with_event) * np.sqrt(first)[:, None]
        spread = third - shift * second
        ties = with_event[spread > 0] * np.sqrt(spread[spread > 0])[:, None]
        return gradient, scaled.T @ scaled - means.T @ means - ties.T @ ties

    def scores(self, x: Floats, over_time: Floats | float = 1.0) -> Floats:
        """Each row's score residuals, before its own weight is applied."""
        sets, factor = self.sets, np.broadcast_to(over_time, len(self.sets.times))[:, None]
        at_risk, with_event = sets.totals(self.weighted_relative, x)

        def means(per_event: Floats) -> Floats:
            """At each time, the total over its events of `per_event` times the risk set's mean."""
            whole, gone = (
                sets.by_time(per_event * each / self._remaining) for each in (1, self._gone)
            )
            return factor * (whole[:, None] * at_risk - gone[:, None] * with_event)

        found = x * (self._observed(over_time) - self.expected_events(over_time))[:, None]
        found += self.relative[:, None] * sets.while_at_risk(means(self._hazard))
        time, events = sets.time_of_event, sets.events
        found[events] -= self.relative[events, None] * means(self._hazard * self._gone)[time]
        found[events] -= means((self._mean_weight > 0) / self._tied)[time]
        return found

    def hazard_influences(self, x: Floats, over_time: Floats) -> tuple[Floats, Floats]:
        """For the total of the hazard's steps times `over_time`: its derivatives.

        They are those in each row's weight, and those in the coefficients of `x`.
        """
        sets, (first, second, _) = self.sets, self._squared_sums
        time, events = sets.time_of_event, sets.events
        through_risk_sets = sets.while_at_risk(over_time * first)
        through_risk_sets[events] -= (over_time * second)[time]
        by_row = -self.relative * through_risk_sets
        by_coefficient = (self.weight * by_row) @ x
        own = sets.by_time((self._mean_weight > 0) / (self._tied * self._remaining))
        by_row[events] += (over_time * own)[time]
        return by_row, by_coefficient

    def _observed(self, over_time: Floats | float) -> Floats:
        observed = np.zeros(len(self.linear))
        factor = np.broadcast_to(over_time, len(self.sets.times))
        observed[self.sets.events] = factor[self.sets.time_of_event]
        return observed

    @cached_property
    def _squared_sums(self) -> list[Floats]:
        per_event = self._hazard / self._remaining
        return [self.sets.by_time(per_event * self._gone**power) for power in range(3)]
