"""Pairwise interactions for a spline model, each shrunk as far as all the pairs together suggest.

Every product of two predictors' columns gets a score test against the additive model. From all of
those comes the distribution of the true effects, as a mixture of normals (Stephens, Biostatistics
2017). Where there are no interactions the mixture is a spike at zero, and no pair is kept.
"""

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats, Integers
from rheumrisk.estimation.linear_predictor import sampling_offset, with_intercept
from rheumrisk.estimation.priors import WEAK_SCALE
from rheumrisk.features.basis import Basis
from rheumrisk.models.linear import fit_columns
from rheumrisk.outcomes.types import outcome_of

# The pairs are chosen on at most this many rows, and then fitted on all.
MOST_ROWS = 100_000
# Columns that may be multiplied, products that are weighed together, and products that are kept.
MOST_PARENTS, MOST_CANDIDATES, MOST_PAIRS = 120, 100, 40
# A spline's bends may be multiplied, as well as its line. Each leaves this share of the expected size.
BEND_DECAY = 0.7
# An interaction's expected size grows with its predictors' own effects, plus this in log odds.
LEAST_EFFECT = 0.05
# The mixture's SDs, in multiples of the expected size, and how many pairs the spike starts with.
SIZES, SPIKE = np.array([0, *2.0 ** np.arange(-4, 5)]), 5
# The log likelihood by which a mixture must beat the spike alone, or there are no pairs of its kind.
LEAST_EVIDENCE = 3.0
# What a pair must be expected to add to the log likelihood.
LEAST_GAIN = 0.02
_MIXTURE_ROUNDS, _SWEEPS = 100, 10


def with_pairs(splines: Basis, train: pd.DataFrame) -> Basis:
    """A spline basis with the products that these rows support, each weighted by its prior SD."""
    train = train.iloc[:: len(train) // MOST_ROWS + 1]
    additive = splines.model_copy(update={"pairs": []})
    x, outcome = with_intercept(additive.transform(train)), outcome_of(train)
    fit = fit_columns(additive, x, train, WEAK_SCALE)
    linear, z = x @ fit.coefficients + sampling_offset(train), x[:, 1:]
    first, second, bends, expected = _products(additive, fit.coefficients[1:])
    if not len(first):
        return additive
    scores, variances = _score_tests(z, first, second, *outcome.residuals_and_information(linear))
    prior_variances = (expected[:, None] * SIZES) ** 2
    log_weights = np.empty(prior_variances.shape)
    factors = _log_bayes_factors(scores[:, None], variances[:, None], prior_variances)
    # Products of lines are one kind, and those with a bend another.
    for kind in np.unique(bends > 0):
        log_weights[(bends > 0) == kind] = _mixture(factors[(bends > 0) == kind])
    shrinkage = _shrinkage(scores[:, None], variances[:, None], prior_variances, log_weights)
    best = _largest((shrinkage * scores) ** 2 / variances / 2, LEAST_GAIN / 4, MOST_CANDIDATES)
    if not len(best):
        return additive

    # The candidates' gradient and information once the additive terms have adjusted to them.
    products, size = z[:, first[best]] * z[:, second[best]], x.shape[1]
    gradient, hessian = outcome.derivatives(np.hstack([x, products]), linear, 1.0)
    across = hessian[:size, size:]
    information = hessian[size:, size:] - across.T @ np.linalg.solve(fit.mode.hessian, across)
    sds, gains = _weighed_together(
        gradient[size:], information, prior_variances[best], log_weights[best]
    )
    kept = _largest(gains, LEAST_GAIN, MOST_PAIRS)
    pairs = [(int(first[best[k]]), int(second[best[k]]), float(f"{sds[k]:.2g}")) for k in kept]
    return additive.model_copy(update={"pairs": sorted(pairs)})


def _largest(gains: Floats, least: float, most: int) -> Integers:
    return np.argsort(-gains, kind="stable")[: min(most, int((gains > least).sum()))]


def _products(basis: Basis, coefficients: Floats) -> tuple[Integers, Integers, Integers, Floats]:
    """Each product's two columns, how many bends they have between them, and its expected size."""
    columns, (source, bend) = basis.columns, np.array(basis.sources).T
    owner = pd.factorize(np.array([columns[index].variable.name for index in source]))[0]
    effects = np.sqrt(np.bincount(source, coefficients[: len(source)] ** 2))
    size = np.sqrt(effects[source] + LEAST_EFFECT) * BEND_DECAY**bend
    parents = np.sort(np.argsort(-size, kind="stable")[:MOST_PARENTS])
    first, second = parents[np.array(np.triu_indices(len(parents), 1))]
    first, second = (each[owner[first] != owner[second]] for each in (first, second))
    return first, second, bend[first] + bend[second], size[first] * size[second]


def _score_tests(
    z: Floats, first: Integers, second: Integers, residuals: Floats, information: Floats
) -> tuple[Floats, Floats]:
    """Each product's score, and the variance that it has if there is no interaction."""
    parents, (i, j) = np.unique([first, second], return_inverse=True)
    centred = z[:, parents]
    # About these means a product is nearly orthogonal to its parents.
    centred -= information @ centred / information.sum()
    scores = (centred.T * residuals) @ centred
    # The observed variance is the larger where a few rows make up the score.
    squares = np.square(centred, out=centred)
    spreads = (squares * sd[:, None] for sd in (np.sqrt(information.clip(min=0)), residuals))
    variances = np.maximum(*(each.T @ each for each in spreads))
    return scores[i, j], variances[i, j] + 1e-9


def _log_bayes_factors(score: Floats, variance: Floats, prior_variances: Floats) -> Floats:
    ratio = variance * prior_variances
    return (score**2 * prior_variances / (1 + ratio) - np.log1p(ratio)) / 2


def _mixture(log_factors: Floats) -> Floats:
    """The components' log weights, by expectation maximisation."""
    likelihoods = np.exp(log_factors - log_factors.max(axis=1, keepdims=True))
    weights = np.full(len(SIZES), 1 / len(SIZES))
    for _ in range(_MIXTURE_ROUNDS):
        weights *= (1 / (likelihoods @ weights)) @ likelihoods
        weights[0] += SPIKE
        weights = (weights / weights.sum()).clip(min=1e-12)
    evidence = (np.log(likelihoods @ weights) + log_factors.max(axis=1)).sum()
    return np.log(weights) if evidence > LEAST_EVIDENCE else np.where(SIZES, -np.inf, 0)


def _shrinkage(
    score: Floats, variance: Floats, prior_variances: Floats, log_weights: Floats
) -> Floats:
    """An effect's posterior mean, as a share of its unshrunk estimate."""
    log_posterior = log_weights + _log_bayes_factors(score, variance, prior_variances)
    posterior = np.exp(log_posterior - log_posterior.max(axis=-1, keepdims=True))
    ratio = variance * prior_variances
    return np.asarray((posterior * ratio / (1 + ratio)).sum(axis=-1) / posterior.sum(axis=-1))


def _weighed_together(
    gradient: Floats, information: Floats, prior_variances: Floats, log_weights: Floats
) -> tuple[Floats, Floats]:
    """The SDs of normal priors that shrink the products as the mixture does, and each one's gain.

    Each product in turn is judged on what the others leave unexplained, so that two which say the
    same thing do not both count.
    """
    own = information.diagonal().clip(min=1e-9)
    effects, shares = np.zeros(len(own)), np.zeros(len(own))
    for _ in range(_SWEEPS):
        for k, variance in enumerate(own):
            score = gradient[k] - information[k] @ effects + variance * effects[k]
            shares[k] = _shrinkage(score, variance, prior_variances[k], log_weights[k])
            effects[k] = shares[k] * score / variance
    return np.sqrt(shares / (1 - shares) / own), effects**2 * own / 2
