"""Bayesian logistic models on a basis, fitted at their mode."""

from dataclasses import dataclass

import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.features.basis import Basis
from rheumrisk.models.logistic import Prior, centred_prior, fit_mode, log_odds, with_intercept


@dataclass(frozen=True)
class LinearModel:
    basis: Basis
    prior: Prior
    coefficients: Floats

    def log_odds(self, people: pd.DataFrame) -> Floats:
        return log_odds(self.basis.transform(people), self.coefficients)


def fit_linear(basis: Basis, people: pd.DataFrame, prior_scale: float) -> LinearModel:
    design = with_intercept(basis.transform(people))
    prior = centred_prior(design.shape[1] - 1, prior_scale)
    return LinearModel(basis, prior, fit_mode(design, people.case, prior).coefficients)
