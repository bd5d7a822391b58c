"""Cox's partial likelihood from totals by group, for samplers that want it at very many points.

For each of the T times of events there are three groups: those who have the event then, the others
who are last at risk then, and those who enter just after it. Every risk set is a running total of
these, so the cost is linear in the people. `regression.stan` makes the same sums.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csc_array

from rheumrisk.arrays import Floats, Integers
from rheumrisk.estimation.cox import Cox

_RULED_OUT = 1e6


@dataclass(frozen=True)
class GroupedCox:
    """The rows `x` of those who are ever at risk, and the events' total of them.

    Each row has a group for its `leaving` and for its `entering`. They count from 1 to 3T, and 0 is
    none. Each event has its position among the times and, by Efron's rule, the share of the tied
    events that are `gone` from its risk set.
    """

    x: Floats
    event_total: Floats
    times: int
    leaving: Integers
    entering: Integers
    time_of_event: Integers
    gone: Floats

    @classmethod
    def of(cls, design_matrix: Floats, cause: Cox) -> Self:
        sets = cause.risk_sets
        start = np.zeros_like(sets.stop) if sets.start is None else sets.start
        rows, times, time = sets.stop > start, len(sets.times), sets.time_of_event
        return cls(
            design_matrix[rows],
            design_matrix[sets.events].sum(axis=0),
            times,
            np.where(sets.happened, sets.stop, sets.stop + times)[rows],
            np.where(start > 0, start + 2 * times, 0)[rows],
            time,
            (np.arange(len(time)) - np.searchsorted(time, time)) / np.bincount(time)[time],
        )

    def log_likelihood(self, coefficients: Floats) -> Floats:
        """For each row of `coefficients`."""
        linear = self.x @ coefficients.T
        largest = linear.max(axis=0)
        linear -= largest
        tied, others, later = np.split(self.membership @ np.exp(linear, out=linear), 3)
        at_time = np.cumsum((tied + others - later)[::-1], axis=0)[::-1]
        at_risk = at_time[self.time_of_event] - self.gone[:, None] * tied[self.time_of_event]
        # A total is lost in rounding only beside a relative hazard that the data rule out.
        logs = np.log(at_risk, out=np.full_like(at_risk, _RULED_OUT), where=at_risk > 0)
        return coefficients @ self.event_total - logs.sum(axis=0) - len(self.gone) * largest

    @cached_property
    def membership(self) -> csc_array:
        """A row for each group, with a one for each of its people."""
        groups, people = np.append(self.leaving, self.entering), len(self.x)
        places = groups, np.tile(np.arange(people), 2)
        return csc_array((np.ones(2 * people), places), (3 * self.times + 1, people))[1:]
