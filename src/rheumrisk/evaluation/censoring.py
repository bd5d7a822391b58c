"""Censoring weights: the people whose outcome at a horizon is known stand in for the others.

Someone's weight is the inverse of the chance of being under observation when their outcome became
known: at an event of any kind, or at the horizon. It allows for delayed entry too (Geskus 2011,
Biometrics 67:39). The weighted proportion with the event is exactly the estimate of Kaplan and
Meier or, with competing events, of Aalen and Johansen.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.risk_sets import RiskSets
from rheumrisk.estimation.survey import Design
from rheumrisk.estimation.survival_curves import IncidenceCurve


def ratio(above: Floats, below: Floats) -> Floats:
    """Zero where there is nothing to divide by."""
    return np.divide(above, below, out=np.zeros(len(above)), where=below > 0)


class Censoring:
    """`sets` end at the horizon, and their `happened` marks everyone whose outcome there is known."""

    def __init__(self, sets: RiskSets, weight: Floats) -> None:
        self.sets, self.weight = sets, weight
        self._at_risk, self._ending = sets.totals(weight)
        self._survival = np.append(1, IncidenceCurve(sets, sets.happened, weight).survival)
        self._remaining = self._at_risk * ratio(self._survival[1:], self._survival[:-1])

    @property
    def stands_for_everyone(self) -> bool:
        """False if follow-up ran out before the horizon, so that nobody stands in for the last to go."""
        return bool(self._survival[-1] == 0)

    @cached_property
    def factor(self) -> Floats:
        """Each row's censoring weight: 1 if nobody is censored, and 0 if its outcome is unknown."""
        by_time = self.weight.sum() * ratio(self._survival[:-1], self._at_risk)
        found = np.zeros(len(self.weight))
        found[self.sets.events] = by_time[self.sets.time_of_event]
        return found

    def influence(self, by_log_factor: Floats) -> Floats:
        """Each row's influence on an estimate by way of the censoring weights, which it helps to set.

        `by_log_factor` is the estimate's derivative in the log of each row's censoring weight.
        """
        sets = self.sets
        at_time = sets.by_time(by_log_factor[sets.events])
        later = ratio(at_time.sum() - np.cumsum(at_time), self._remaining)
        found = sets.while_at_risk(ratio(later * self._ending - at_time, self._at_risk))
        found[sets.events] -= later[sets.time_of_event]
        return found


@dataclass(frozen=True)
class CensoredDesign(Design):
    """The `rows` of a `whole` design whose outcome is known, with their censoring weights.

    A measure for a yes or no can take it as it takes any design. Its standard errors allow for the
    weights having been estimated. Without that, a survey's late cycles, in which nobody reaches the
    horizon, would look like sampling units with no controls.
    """

    rows: Integers
    whole: Design
    censoring: Censoring

    @classmethod
    def within(cls, whole: Design, censoring: Censoring) -> Self:
        rows = np.flatnonzero(censoring.sets.happened)
        weight = (whole.weight * censoring.factor)[rows]
        return cls(weight, whole.unit[rows], whole.strata, rows, whole, censoring)

    def __getitem__(self, rows: Booleans | Integers) -> Self:
        return replace(super().__getitem__(rows), rows=self.rows[rows])

    def in_whole(self, influence: Floats) -> Floats:
        """The influence of every row of the whole design, given these rows' at fixed weights."""
        weighted = np.zeros(len(self.whole.weight))
        weighted[self.rows] = self.weight * influence
        return ratio(weighted, self.whole.weight) + self.censoring.influence(weighted)

    def _deviations(self, influence: Floats) -> Floats:
        return self.whole._deviations(self.in_whole(influence))
