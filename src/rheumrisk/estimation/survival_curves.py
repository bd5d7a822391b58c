"""Kaplan and Meier's estimator, and Aalen and Johansen's where another event competes.

Both take sampling weights and delayed entry. A curve, and all rows' influence on one point of it,
cost one pass over the people.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.cox import CENSORED, Cox
from rheumrisk.estimation.risk_sets import RiskSets


@dataclass(frozen=True, eq=False)
class IncidenceCurve:
    """The risk of the event by each time. Without a competing event, one less Kaplan-Meier's survival.

    `sets` are the risk sets of events of any cause, and `of_interest` marks those that count.
    """

    sets: RiskSets
    of_interest: Booleans
    weight: Floats

    @classmethod
    def of(cls, outcome: Cox, weight: Floats | float = 1.0) -> Self:
        sets = RiskSets.of(outcome.time, outcome.status != CENSORED, outcome.entry)
        return cls(sets, outcome.happened, weight * np.ones(len(outcome)))

    @classmethod
    def of_censoring(cls, outcome: Cox, weight: Floats | float = 1.0) -> Self:
        """The reverse Kaplan-Meier, whose survival is the chance of still being followed.

        An event comes before a censoring at the same time, as in R's prodlim.
        """
        censored = outcome.status == CENSORED
        sets = RiskSets.of(outcome.time, censored, outcome.entry)
        stop = np.where(censored, sets.stop, np.searchsorted(sets.times, outcome.time, "left"))
        start = None if sets.start is None else np.minimum(sets.start, stop)
        return cls(replace(sets, start=start, stop=stop), censored, weight * np.ones(len(outcome)))

    @property
    def times(self) -> Floats:
        """The distinct times of events of any cause, at which the curves step."""
        return self.sets.times

    @cached_property
    def survival(self) -> Floats:
        """The chance of no event of any cause, just after each of `times`."""
        return np.cumprod(1 - self._hazard)

    @cached_property
    def risk(self) -> Floats:
        """The cumulative incidence, just after each of `times`."""
        return np.cumsum(self._survival_before * self._own_hazard).clip(max=1)

    def risk_at(self, times: ArrayLike) -> Floats:
        return np.append(0.0, self.risk)[np.searchsorted(self.times, times, "right")]

    def influence(self, time: float) -> Floats:
        """The derivative of the risk at `time` by each row's weight, as `Design.estimate` takes it.

        This is the infinitesimal jackknife of R's `survfit`. For Kaplan-Meier's estimator with
        equal weights, its squares sum to Greenwood's variance.
        """
        per_person = _ratio((self.times <= time).astype(float), self._at_risk)
        # An event of interest adds to the risk. Any event takes from the risk that is still to come.
        adds = self._survival_before * per_person
        takes = _ratio(self.risk_at(time) - self.risk, 1 - self._hazard) * per_person
        influence = self.sets.while_at_risk(takes * self._hazard - adds * self._own_hazard)
        rows, step = self.sets.events, self.sets.time_of_event
        influence[rows] += adds[step] * self.of_interest[rows] - takes[step]
        return influence

    @cached_property
    def _at_risk(self) -> Floats:
        return self.sets.totals(self.weight)[0]

    @cached_property
    def _hazard(self) -> Floats:
        ended = self.sets.by_time(self.weight[self.sets.events])
        hazard = _ratio(ended, self._at_risk)
        # Running totals leave a rounding error where everyone at risk has an event.
        return np.where(hazard > 1 - 1e-9, 1.0, hazard)

    @cached_property
    def _own_hazard(self) -> Floats:
        own = self.sets.by_time((self.weight * self.of_interest)[self.sets.events])
        return np.minimum(_ratio(own, self._at_risk), self._hazard)

    @property
    def _survival_before(self) -> Floats:
        return np.append(1.0, self.survival)[:-1]


def number_at_risk(outcome: Cox, times: ArrayLike) -> Integers:
    """How many people had entered by each time, and had not left before it."""
    entered = np.searchsorted(np.sort(outcome.entry), times, "right")
    return entered - np.searchsorted(np.sort(outcome.time), times, "left")


def _ratio(numerator: Floats, denominator: Floats) -> Floats:
    return np.divide(numerator, denominator, out=np.zeros(len(denominator)), where=denominator > 0)
