"""Calibration with follow-up: a second model of the outcome on the predicted risk.

With one kind of event it is Cox's, as in McLernon et al. (2023, Ann Intern Med 176:105). With
competing events it is a regression of pseudo-observations, as in van Geloven et al. (2022, BMJ
377:e069249).
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.estimate import Estimate
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.priors import FLAT_SCALE, centred_prior
from rheumrisk.estimation.regression import Regression
from rheumrisk.estimation.survey import Design
from rheumrisk.features.splines import curvature

KNOT_QUANTILES = (0.1, 0.5, 0.9)
# The proportion of the people that each point of a local regression rests on.
SPAN = 0.33
_POINTS = 65


def log_cumulative_hazard(risk: Floats) -> Floats:
    """The complementary log-log, on which proportional hazards are a shift."""
    return np.log(-np.log1p(-np.clip(risk, 1e-15, 1 - 1e-15)))


def risk_at(log_hazard: Floats) -> Floats:
    """The inverse of `log_cumulative_hazard`."""
    return -np.expm1(-np.exp(np.minimum(log_hazard, 50)))


@dataclass(frozen=True)
class CoxCalibration:
    """`follow_up` ends at the horizon."""

    follow_up: Cox
    design: Design
    risk: Floats

    def slope(self) -> Estimate:
        return _slope(self.follow_up, self.design, self.risk)

    def observed(self, at: Floats) -> Floats:
        """The risk that was observed among people with these predicted risks."""
        fit = self._spline()
        partial = self.follow_up.partial(fit.linear, self.design.weight)
        level = np.log(partial.hazard.sum()) - partial.centre
        return risk_at(level + self._columns(at) @ fit.mode.coefficients)

    def band(self, at: Floats) -> Floats:
        """The same with its 95% confidence interval, as three columns."""
        fit, weight = self._spline(), self.design.with_mean_weight_one()
        partial = self.follow_up.partial(fit.linear, weight.weight)
        total = partial.hazard.sum()
        by_row, by_coefficient = partial.hazard_influences(fit.x, np.ones(len(partial.hazard)))
        influences = np.column_stack([by_row / total, partial.scores(fit.x @ fit.mode.covariance)])
        x = self._columns(at)
        gradients = with_intercept(x + by_coefficient / total)
        variances = np.einsum("ij,ij->i", gradients @ weight.covariance(influences), gradients)
        middle = np.log(total) - partial.centre + x @ fit.mode.coefficients
        found = map(Estimate, middle, np.sqrt(variances), [self.design.df] * len(at))
        return risk_at(np.array([[each.estimate, each.low, each.high] for each in found]))

    def _spline(self) -> Regression:
        x = self._columns(self.risk)
        return Regression.fit(
            x, self.follow_up, centred_prior(x.shape[1] - 1, FLAT_SCALE), self.design
        )

    def _columns(self, at: Floats) -> Floats:
        """A restricted cubic spline, or a line if the predictions have too few distinct values."""
        knots = np.unique(np.quantile(log_cumulative_hazard(self.risk), KNOT_QUANTILES))
        values = log_cumulative_hazard(at)
        curves = [curvature(values, knots.tolist())] if len(knots) == 3 else []
        return with_intercept(np.column_stack([values, *curves]))


@dataclass(frozen=True)
class PseudoCalibration:
    """`values` stand for whether each row had the event: given its risk, their mean is the truth."""

    values: Floats
    design: Design
    risk: Floats

    def slope(self) -> Estimate:
        return _slope(_SquaredError(self.values), self.design, self.risk)

    def observed(self, at: Floats) -> Floats:
        """The risk that was observed among people with these predicted risks."""
        points = np.unique(np.quantile(at, np.linspace(0, 1, _POINTS)))
        return np.interp(at, points, [self._local_line(point)[0] for point in points]).clip(0, 1)

    def band(self, at: Floats) -> Floats:
        """The same with its 95% confidence interval, as three columns."""
        lines = map(self._local_line, at)
        found = (self.design[near].estimate(value, pull) for value, near, pull in lines)
        return np.clip([[each.estimate, each.low, each.high] for each in found], 0, 1)

    def _local_line(self, point: float) -> tuple[float, Integers, Floats]:
        """Loess at one point: its value, the rows that it rests on, and their influences."""
        distance, last = np.abs(self.risk - point), int(SPAN * len(self.risk))
        # The slack keeps some weight on the rows at the edge, which may be all that there are.
        reach = 1.001 * np.partition(distance, last)[last] + 1e-12
        near = np.flatnonzero(distance < reach)
        kernel = (1 - (distance[near] / reach) ** 3) ** 3
        weight, y = kernel * self.design.weight[near], self.values[near]
        if not (total := weight.sum()):
            return np.nan, near, kernel
        centre = weight @ self.risk[near] / total
        x = self.risk[near] - centre
        per_spread = 1 / (weight @ x**2) if np.ptp(x[weight > 0]) else 0.0
        mean, slope = weight @ y / total, weight @ (x * y) * per_spread
        leverage = kernel * (1 / total + (point - centre) * x * per_spread)
        return float(mean + slope * (point - centre)), near, leverage * (y - mean - slope * x)


def _slope(likelihood: Likelihood, design: Design, risk: Floats) -> Estimate:
    x, prior = with_intercept(log_cumulative_hazard(risk)), centred_prior(1, FLAT_SCALE)
    return Regression.fit(x, likelihood, prior, design, start=np.array([0.0, 1.0])).coefficient(1)


@dataclass(frozen=True, eq=False)
class _SquaredError(Likelihood):
    """Least squares with a complementary log-log link, since pseudo-observations pass 0 and 1."""

    values: Floats

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Booleans | Integers | slice) -> Self:
        return replace(self, values=self.values[rows])

    @property
    def effective_size(self) -> int:
        return round(self.values.sum())

    def pointwise(self, linear: Floats) -> Floats:
        return -((self.values - risk_at(linear)) ** 2) / 2

    def residuals_and_information(self, linear: Floats) -> tuple[Floats, Floats]:
        gradient = np.exp(linear - np.exp(np.minimum(linear, 50)))
        return (self.values - risk_at(linear)) * gradient, gradient**2

    def overall_intercept(self, weight: Floats | None = None) -> float:
        return float(log_cumulative_hazard(np.array(np.average(self.values, weights=weight))))
