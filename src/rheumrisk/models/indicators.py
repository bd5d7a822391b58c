"""Missingness indicators, for the predictors whose absence predicts the outcome."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.cohort.partitions import stratified_folds
from rheumrisk.estimation.linear_predictor import sampling_offset, with_intercept
from rheumrisk.estimation.newton import fit_mode
from rheumrisk.estimation.priors import centred_prior
from rheumrisk.features.basis import Basis, terms_basis
from rheumrisk.outcomes.types import outcome_of
from rheumrisk.variables import Variable

# A candidate needs this many people with the value, and as many without.
FEWEST_PEOPLE = 20
# Predictors whose gaps correlate this strongly share an indicator.
TOGETHER = 0.8
MOST_CANDIDATES, FOLDS = 40, 10
# The prior SD in the fits that choose them. It only keeps those fits finite.
_SCALE = 0.5


def gap_aware_basis(train: pd.DataFrame, variables: Sequence[Variable]) -> Basis:
    """The first-order columns with their gaps estimated, and the indicators that predict."""
    candidates = missing_together(train, variables)
    full = terms_basis(train, variables, estimate_gaps=True, indicators=candidates)
    if not candidates:
        return full
    kept = _chosen_by_cross_validation(full, train)
    columns = [*range(len(full.terms)), *(full.indicator_columns[each] for each in kept)]
    return full.model_copy(
        update={
            "indicators": [candidates[each] for each in kept],
            "centre": [full.centre[each] for each in columns],
            "scale": [full.scale[each] for each in columns],
        }
    )


def missing_together(train: pd.DataFrame, variables: Sequence[Variable]) -> list[list[str]]:
    """The groups of predictors that could have an indicator, those with the most gaps first."""
    missing = train[[variable.name for variable in variables]].isna()
    counts = missing.sum().sort_values(ascending=False, kind="stable")
    left = list(counts.index[counts.between(FEWEST_PEOPLE, len(missing) - FEWEST_PEOPLE)])
    if not left:
        return []
    alike = np.atleast_2d(np.corrcoef(missing[left].to_numpy(np.float32).T)) >= TOGETHER
    leaders: dict[int, list[str]] = {}
    for place, name in enumerate(left):
        leader = next((each for each in leaders if alike[each, place]), place)
        leaders.setdefault(leader, []).append(name)
    return list(leaders.values())[:MOST_CANDIDATES]


def _chosen_by_cross_validation(basis: Basis, train: pd.DataFrame) -> list[int]:
    """Drop the indicator that adds least to the held-out likelihood, until all that are left add to it.

    Each fold's fit and likelihood come from the quadratic about the fit to all the rows, so the whole
    choice costs about one more step of Newton's method.
    """
    x, outcome = with_intercept(basis.transform(train)), outcome_of(train)
    prior, offset = centred_prior(x.shape[1] - 1, _SCALE), sampling_offset(train)
    mode = fit_mode(x, outcome, prior, offset=offset).coefficients
    linear = x @ mode + offset
    rows = outcome.row_by_row(linear)
    fold = stratified_folds(outcome.strata, FOLDS, 0, train.get("cluster"))
    folds = fold == np.unique(fold)[:, None]
    parts = [rows[held].derivatives(x[held], linear[held], 1.0) for held in folds]
    hessians = np.array([hessian for _, hessian in parts])
    pulls = np.array([gradient for gradient, _ in parts]) + hessians @ mode
    covariances = np.linalg.inv(hessians.sum(axis=0) - hessians + np.diag(prior.precision))
    fits = np.einsum("kij,kj->ki", covariances, pulls.sum(axis=0) - pulls)

    def held_out(coefficients: Floats) -> Floats:
        """The log likelihood of each set of coefficients, given by fold, column and set."""
        return (coefficients * (pulls[:, :, None] - hessians @ coefficients / 2)).sum(axis=(0, 1))

    first = 1 + basis.indicator_columns.start
    kept = list(range(first, x.shape[1]))
    while kept:
        # Holding one coefficient at zero moves the others along its column of the covariance.
        directions = covariances[:, :, kept] / covariances[:, kept, kept][:, None, :]
        without = fits[:, :, None] - directions * fits[:, None, kept]
        gains = held_out(fits[:, :, None]) - held_out(without)
        if gains[worst := int(gains.argmin())] > 0:
            break
        fits = without[:, :, worst]
        covariances -= directions[:, :, worst, None] * covariances[:, None, kept.pop(worst), :]
    return [each - first for each in kept]
