"""One regression's coefficients, with the errors that its rows' sampling calls for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rheumrisk.arrays import Floats
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.newton import Mode, fit_mode
from rheumrisk.estimation.priors import Prior
from rheumrisk.estimation.survey import Design

# A coefficient whose posterior keeps this much of its prior's variance was not learnt from the data.
MOST_FROM_THE_PRIOR = 0.5

# Some quantities that follow from a fit, and their covariance.
type Summary = Callable[[Regression], tuple[Floats, Floats]]


@dataclass(frozen=True)
class Regression:
    """A fit on the columns `x`. Under a `design` its errors are sandwich errors, and otherwise Wald's."""

    x: Floats
    likelihood: Likelihood
    prior: Prior
    design: Design | None
    mode: Mode
    offset: Floats | float

    @classmethod
    def fit(
        cls,
        x: Floats,
        likelihood: Likelihood,
        prior: Prior,
        design: Design | None,
        offset: Floats | float = 0.0,
        start: Floats | None = None,
    ) -> "Regression":
        design = design and design.with_mean_weight_one()
        weight = design.weight if design else 1.0
        mode = fit_mode(x, likelihood, prior, weight, offset, start)
        first = cls(x, likelihood, prior, design, mode, offset)
        rescaled = likelihood.with_dispersion(first.linear, weight, len(x) - first.parameters)
        if rescaled is likelihood:
            return first
        mode = fit_mode(x, rescaled, prior, weight, offset, mode.coefficients)
        return cls(x, rescaled, prior, design, mode, offset)

    @property
    def parameters(self) -> int:
        """How many coefficients the data determine. A column that repeats others adds none."""
        return round(self.x.shape[1] - self.prior.precision @ np.diag(self.mode.covariance))

    @property
    def df(self) -> float:
        return self.design.df if self.design else self.likelihood.residual_df(self.parameters)

    @cached_property
    def linear(self) -> Floats:
        return self.x @ self.mode.coefficients + self.offset

    @property
    def information(self) -> Floats:
        """Each row's weight in the Hessian."""
        information = self.likelihood.residuals_and_information(self.linear)[1]
        return self.design.weight * information if self.design else information

    def coefficient(self, index: int) -> Estimate:
        (value,), ((variance,),) = self.estimates([index])
        return UNDEFINED if np.isnan(value) else Estimate(value, np.sqrt(variance), self.df)

    def estimates(self, indices: list[int]) -> tuple[Floats, Floats]:
        """Some coefficients and their covariance. One that rests on its prior alone is NaN.

        That happens where a level has nobody, or no weight. A level with no cases, or no controls,
        has a wide Wald interval that says so, but its sandwich error would look precise.
        """
        return self.contrasts(np.eye(self.x.shape[1])[indices])

    def contrasts(
        self, weights: Floats, most_from_the_prior: float = MOST_FROM_THE_PRIOR
    ) -> tuple[Floats, Floats]:
        """The same for sums of the coefficients, each with a row of `weights`."""
        inverse = self.mode.covariance @ weights.T
        covariance: Floats = weights @ inverse
        from_prior = self.prior.precision @ inverse**2
        unlearnt = from_prior > most_from_the_prior * np.diag(covariance)
        if self.design:
            influences = self.likelihood.scores(self.x @ inverse, self.linear, self.design.weight)
            covariance = self.design.covariance(influences)
            unlearnt |= from_prior > np.diag(covariance)
        return np.where(unlearnt, np.nan, weights @ self.mode.coefficients), covariance
