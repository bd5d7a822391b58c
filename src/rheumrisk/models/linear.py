"""Bayesian regressions on a basis, fitted at their mode."""

from dataclasses import dataclass

import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.estimation.linear_predictor import (
    log_odds,
    sampling_offset,
    with_intercept,
    with_ties,
)
from rheumrisk.estimation.newton import Mode, fit_mode
from rheumrisk.estimation.priors import WEAK_SCALE, Prior, centred_prior
from rheumrisk.features.basis import Basis
from rheumrisk.models.shrinkage import evidence_prior, shrunk_families
from rheumrisk.outcomes.types import outcome_of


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


def fit_linear(basis: Basis, people: pd.DataFrame, prior_scale: float) -> LinearModel:
    """Fit under weak priors, but shrink each spline towards a line as far as the data allow.

    Missingness indicators are shrunk too. In a basis with `pairs` every term is, whatever the scale.
    """
    return fit_columns(basis, with_intercept(basis.transform(people)), people, prior_scale)


def fit_competing_cause(basis: Basis, people: pd.DataFrame) -> LinearModel:
    """`fit_linear` with every prior SD learnt, for people whose event is the competing one.

    The columns were chosen for another event, and this one may be far rarer. Under weak priors a few
    such events give some people a vast competing hazard, which takes away their risk.
    """
    return fit_linear(basis.model_copy(update={"pairs": basis.pairs or []}), people, WEAK_SCALE)


def fit_columns(
    basis: Basis, design_matrix: Floats, people: pd.DataFrame, prior_scale: float
) -> LinearModel:
    """`fit_linear`, for a caller that already has the people's design matrix."""
    outcome, offset, families = outcome_of(people), sampling_offset(people), shrunk_families(basis)
    prior = centred_prior(design_matrix.shape[1] - 1, prior_scale if basis.pairs is None else 1)
    mode = fit_mode(design_matrix, outcome, prior, offset=offset)
    for _ in range(2 if families else 0):
        prior = evidence_prior(mode, prior, families)
        mode = fit_mode(design_matrix, outcome, prior, offset=offset, start=mode.coefficients)
    return LinearModel(basis, prior, mode)
