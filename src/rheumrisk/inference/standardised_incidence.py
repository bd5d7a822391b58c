"""Marginal standardisation with follow-up: the risk by a horizon if everyone were in each group."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rheumrisk.arrays import Floats, row_blocks
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.efron import PartialLikelihood
from rheumrisk.estimation.incidence import incidence_slopes, time_grid
from rheumrisk.estimation.regression import Regression
from rheumrisk.estimation.survey import Design
from rheumrisk.inference.effects import MOST_FROM_A_FLAT_PRIOR


@dataclass(frozen=True)
class _Cause:
    """One cause's fit, with its baseline hazard gathered into the intervals that end at `times`."""

    fit: Regression
    partial: PartialLikelihood
    times: Floats

    @cached_property
    def interval(self) -> np.ndarray:
        return np.searchsorted(self.times, self.partial.sets.times)

    @cached_property
    def steps(self) -> Floats:
        return np.bincount(self.interval, self.partial.hazard, len(self.times) + 1)[:-1]

    def relative_hazards(self, dummies: Floats) -> Floats:
        """Everyone's, if the columns after the intercept had these values."""
        own = slice(1, 1 + len(dummies))
        change = (dummies - self.fit.x[:, own]) @ self.fit.mode.coefficients[own]
        return self.partial.relative * np.exp(change)

    def influence(self, by_step: Floats, by_linear: Floats, dummies: Floats) -> Floats:
        """Each row's influence through this fit, on a quantity that has these derivatives."""
        over_time = np.pad(by_step, (0, len(self.times) + 1 - len(by_step)))[self.interval]
        by_row, gradient = self.partial.hazard_influences(self.fit.x, over_time)
        direct = by_linear @ self.fit.x
        direct[1 : 1 + len(dummies)] = by_linear.sum() * dummies
        direction = self.fit.x @ (self.fit.mode.covariance @ (gradient + direct))
        return by_row + self.partial.scores(direction[:, None])[:, 0]


def standardised_incidence(
    fit: Regression, population: Design, groups: int, horizons: Sequence[float]
) -> tuple[Floats, Floats]:
    """Each group's mean cumulative incidence at each horizon in turn, and their covariance.

    The columns after the intercept are the dummies of all groups but the first. A competing event
    gets a Cox model on the same columns. The variance is that of the influence function, which
    takes in the coefficients, the baseline hazards and the sampling of the adjusters, as in
    Ozenne et al. (2020), Biometrical Journal 62:751.
    """
    if not isinstance(outcome := fit.likelihood, Cox):
        raise TypeError("only an outcome with follow-up has a cumulative incidence")
    design = population.with_mean_weight_one()
    fits = [
        fit,
        *(Regression.fit(fit.x, each, fit.prior, fit.design) for each in outcome.causes[1:]),
    ]
    times = time_grid(horizons) if len(fits) > 1 else np.unique(horizons)
    causes = [
        _Cause(each, cause.partial(each.linear, design.weight), times)
        for each, cause in zip(fits, outcome.causes, strict=True)
    ]
    found = [
        _mean_risk(causes, dummies, int(np.searchsorted(times, horizon)) + 1, design.weight)
        for horizon in horizons
        for dummies in np.eye(groups)[:, 1:]
    ]
    means, influences = map(np.array, zip(*found, strict=True))
    effects, _ = fit.contrasts(np.eye(fit.x.shape[1])[1:groups], MOST_FROM_A_FLAT_PRIOR)
    estimable = np.tile(np.append(not np.isnan(effects).all(), ~np.isnan(effects)), len(horizons))
    return np.where(estimable, means, np.nan), design.covariance(influences.T)


def _mean_risk(
    causes: Sequence[_Cause], dummies: Floats, intervals: int, weight: Floats
) -> tuple[float, Floats]:
    """The mean risk after so many intervals, and each row's influence on it."""
    share = weight / weight.sum()
    relative = np.column_stack([cause.relative_hazards(dummies) for cause in causes])
    steps = np.array([cause.steps[:intervals] for cause in causes])
    risks, by_linear, by_step = [], [], np.zeros(steps.shape)
    for own, shares in zip(row_blocks(relative), row_blocks(share), strict=True):
        risk, slopes = incidence_slopes(list(own.T[:, :, None] * steps[:, None]))
        scaled = np.array(slopes) * (shares * own.T)[:, :, None]
        risks.append(risk)
        by_linear.append(np.einsum("cij,cj->ci", scaled, steps))
        by_step += scaled.sum(axis=1)
    risk = np.concatenate(risks)
    influence = (risk - share @ risk) / weight.sum()
    for cause, *derivatives in zip(causes, by_step, np.hstack(by_linear), strict=True):
        influence += cause.influence(derivatives[0], derivatives[1], dummies)
    return float(share @ risk), influence
