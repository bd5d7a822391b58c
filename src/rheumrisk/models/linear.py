"""Bayesian logistic models on a basis, fitted at their mode."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.evaluation.estimate import Estimate
from rheumrisk.features.basis import Basis, spline_basis, terms_basis
from rheumrisk.models.logistic import (
    Mode,
    Prior,
    centred_prior,
    fit_mode,
    log_odds,
    with_intercept,
    with_ties,
)
from rheumrisk.models.saved import sampling_offset
from rheumrisk.variables import Variable

# A curve's prior SD starts here, and is pulled back with the weight of this many coefficients.
CURVE_SCALE, CURVE_WEIGHT = 0.05, 0.5
SMOOTHING_ROUNDS = 30


@dataclass(frozen=True)
class LinearModel:
    basis: Basis
    prior: Prior
    mode: Mode

    @property
    def coefficients(self) -> Floats:
        return self.mode.coefficients

    def log_odds(self, people: pd.DataFrame) -> Floats:
        predicted = log_odds(self.basis.transform(people), self.coefficients)
        return with_ties(predicted + sampling_offset(people))

    def per_unit(self) -> list[Estimate]:
        """Each term's log odds ratio in its own unit, for a basis with no loadings."""
        errors = self.mode.standard_errors[1:]
        return list(
            map(Estimate, self.coefficients[1:] / self.basis.scale, errors / self.basis.scale)
        )


def bayesian_basis(
    model: str, train: pd.DataFrame, variables: Sequence[Variable], selected: Basis | None = None
) -> Basis:
    """The basis of a Bayesian logistic model. That of `famd_ga` is what its search `selected`."""
    return selected or {"first_order": terms_basis, "spline": spline_basis}[model](train, variables)


def fit_linear(basis: Basis, people: pd.DataFrame, prior_scale: float) -> LinearModel:
    """Fit under weak priors, but shrink each spline towards a line as far as the data allow."""
    design, offset = with_intercept(basis.transform(people)), sampling_offset(people)
    prior = centred_prior(design.shape[1] - 1, prior_scale)
    mode = fit_mode(design, people.case, prior, offset=offset)
    for _ in range(2 if basis.knots else 0):
        prior = _smoothing_prior(mode, prior, basis.curves)
        mode = fit_mode(design, people.case, prior, offset=offset, start=mode.coefficients)
    return LinearModel(basis, prior, mode)


def _smoothing_prior(mode: Mode, prior: Prior, curves: list[slice]) -> Prior:
    """Each curve's prior SD by MacKay's evidence updates, on the quadratic about the mode."""
    information, pull = mode.hessian - np.diag(prior.precision), mode.hessian @ mode.coefficients
    sd = prior.sd.copy()
    for _ in range(SMOOTHING_ROUNDS):
        covariance = np.linalg.inv(information + np.diag(1 / sd**2))
        squares = (covariance @ pull)[1:] ** 2
        determined = (1 - np.diag(covariance) / sd**2)[1:]
        for curve in curves:
            total = squares[curve].sum() + CURVE_WEIGHT * CURVE_SCALE**2
            sd[1:][curve] = np.sqrt(total / (determined[curve].sum() + CURVE_WEIGHT))
    return Prior(prior.mean, sd)
