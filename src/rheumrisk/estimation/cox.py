"""The likelihood of Cox's proportional hazards model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.efron import PartialLikelihood
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.logistic import COMMON_OUTCOME
from rheumrisk.estimation.risk_sets import RiskSets

# How a person's follow-up ended.
CENSORED, EVENT, COMPETING = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Cox(Likelihood):
    """The cause-specific hazard of `EVENT`, in people who were followed from `entry` to `time`.

    The baseline hazard takes the place of an intercept, whose coefficient stays at its prior mean.
    """

    time: Floats
    status: Integers
    entry: Floats
    # Which rows were ever at risk, if only a period of their follow-up is kept.
    followed: Booleans | None = None

    effective_units = "events"
    rows_are_independent = False

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: Booleans | Integers | slice) -> Self:
        if isinstance(rows, slice) and rows == slice(None):
            return self
        followed = None if self.followed is None else self.followed[rows]
        return type(self)(self.time[rows], self.status[rows], self.entry[rows], followed)

    @cached_property
    def happened(self) -> Booleans:
        return self.status == EVENT

    @cached_property
    def risk_sets(self) -> RiskSets:
        return RiskSets.of(self.time, self.happened, self.entry)

    @cached_property
    def causes(self) -> list[Self]:
        """This likelihood and, if anyone had a competing event, that event's."""
        if not (self.status == COMPETING).any():
            return [self]
        return [self, replace(self, status=with_causes_swapped(self.status))]

    @property
    def effective_size(self) -> int:
        return int(self.happened.sum())

    def during(self, start: float, end: float = np.inf) -> Self:
        """The same rows, at risk only after `start` and up to `end`. Others add nothing to a fit."""
        reached_start = (self.time > start) | (start <= 0)
        within = reached_start & (self.time <= end)
        time = np.minimum(self.time, end)
        entry = np.minimum(np.maximum(self.entry, start), time)
        followed = reached_start & (self.entry <= end)
        return type(self)(time, np.where(within, self.status, CENSORED), entry, followed)

    def partial(self, linear: Floats, weight: Floats | float = 1.0) -> PartialLikelihood:
        return PartialLikelihood(self.risk_sets, linear, weight)

    def log_likelihood(self, linear: Floats, weight: Floats | float) -> float:
        return float(self.partial(linear, weight).by_event.sum())

    def value_and_derivatives(
        self, x: Floats, linear: Floats, weight: Floats | float
    ) -> tuple[float, Callable[[], tuple[Floats, Floats]]]:
        partial = self.partial(linear, weight)
        return float(partial.by_event.sum()), lambda: partial.derivatives(x)

    def pointwise(self, linear: Floats) -> Floats:
        """Each event's term of the unweighted partial likelihood, and zero for the other rows."""
        found = np.zeros(linear.shape)
        for index in np.ndindex(linear.shape[:-1]):
            found[index][self.risk_sets.events] = self.partial(linear[index]).by_event
        return found

    def residuals_and_information(self, linear: Floats) -> tuple[Floats, Floats]:
        """The martingale residuals and the expected events, which bound the second derivatives."""
        expected = self.partial(linear).expected_events()
        return self.happened - expected, expected

    def overall_intercept(self, weight: Floats | None = None) -> float:
        return 0.0

    def derivatives(
        self, x: Floats, linear: Floats, weight: Floats | float
    ) -> tuple[Floats, Floats]:
        return self.partial(linear, weight).derivatives(x)

    def scores(self, x: Floats, linear: Floats, weight: Floats | float) -> Floats:
        return self.partial(linear, weight).scores(x)

    def row_by_row(self, linear: Floats) -> Likelihood:
        partial = self.partial(linear)
        return Poisson(self.happened, partial.expected_events() / partial.relative, partial.centre)

    def log_risk_ratio(self, coefficient: float, weight: Floats | None) -> float:
        if weight is None or np.average(self.happened, weights=weight) <= COMMON_OUTCOME:
            return coefficient
        root = np.exp(coefficient / 2)
        return float(np.log((1 - 0.5**root) / (1 - 0.5 ** (1 / root))))


@dataclass(frozen=True, eq=False)
class Poisson(Likelihood):
    """Whether an event `happened`, given its `baseline` cumulative hazard at a predictor of `centre`."""

    happened: Booleans
    baseline: Floats
    centre: float = 0.0

    effective_units = "events"

    def __len__(self) -> int:
        return len(self.happened)

    def __getitem__(self, rows: Booleans | Integers | slice) -> Self:
        return replace(self, happened=self.happened[rows], baseline=self.baseline[rows])

    @property
    def effective_size(self) -> int:
        return int(self.happened.sum())

    def pointwise(self, linear: Floats) -> Floats:
        return self.happened * linear - self.residuals_and_information(linear)[1]

    def residuals_and_information(self, linear: Floats) -> tuple[Floats, Floats]:
        expected = self.baseline * np.exp(np.minimum(linear - self.centre, 300))
        return self.happened - expected, expected

    def overall_intercept(self, weight: Floats | None = None) -> float:
        events, baseline = (
            np.average(each, weights=weight) for each in (self.happened, self.baseline)
        )
        return float(self.centre + np.log((events + 1e-9) / (baseline + 1e-9)))


def with_causes_swapped(status: Integers) -> Integers:
    """The statuses with the competing event as the event, and the event as the competing one."""
    return np.array([CENSORED, COMPETING, EVENT], dtype=np.int8)[status]
