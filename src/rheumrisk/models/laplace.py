"""The normal approximation at the mode, corrected by Pareto-smoothed importance sampling."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from arviz_stats.base import array_stats

from rheumrisk.arrays import Floats, row_blocks
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.newton import Mode
from rheumrisk.estimation.priors import Prior
from rheumrisk.models.ordered_cox import OrderedCox

# Tails heavier than the posterior's keep the importance weights bounded.
DEGREES_OF_FREEDOM, FEWEST_DEGREES = 30, 4
_VALUES_AT_ONCE = 2**18


@dataclass(frozen=True)
class Resampled:
    draws: Floats
    pareto_k: float
    effective_draws: float


def sample(
    design_matrix: Floats,
    y: Likelihood,
    prior: Prior,
    mode: Mode,
    *,
    draws: int,
    effort: int,
    seed: int,
    weight: Floats | None = None,
) -> Resampled:
    """Weigh proposals against the true posterior and resample them (Vehtari et al. 2024).

    Each step of `effort` first moves the proposal to the weighted mean and covariance. `weight`
    has the rows' frequency weights.
    """
    random = np.random.default_rng(seed)
    centre, root = mode.coefficients, mode.root
    count = max(4 * draws, 8000)
    freedom = max(DEGREES_OF_FREEDOM / 2**effort, FEWEST_DEGREES)
    log_likelihood = _log_likelihood(design_matrix, y, weight)
    at_once = max(16, _VALUES_AT_ONCE // len(y))
    for rounds_left in reversed(range(2 * effort + 1)):
        standard = random.standard_normal((count, len(centre)))
        standard /= np.sqrt(random.chisquare(freedom, (count, 1)) / freedom)
        proposals = centre + standard @ root.T
        log_proposal = -(freedom + len(centre)) / 2 * np.log1p((standard**2).sum(axis=1) / freedom)
        log_posterior = np.concatenate(list(map(log_likelihood, row_blocks(proposals, at_once))))
        log_posterior -= (proposals - prior.mean) ** 2 @ prior.precision / 2
        # ArviZ's function takes log likelihoods to leave out, and so negates its argument.
        log_weights, k = array_stats.psislw(log_proposal - log_posterior)
        weights = np.exp(log_weights)
        weights /= weights.sum()
        effective = 1 / (weights @ weights)
        if rounds_left:
            trust = effective / (effective + 2 * len(centre))
            centre = weights @ proposals
            spread = (proposals - centre).T * weights @ (proposals - centre)
            root = np.linalg.cholesky(trust * spread + (1 - trust) * root @ root.T)
    positions = (random.random() + np.arange(draws)) / draws
    chosen = np.searchsorted(np.cumsum(weights), positions).clip(max=count - 1)
    return Resampled(proposals[random.permutation(chosen)], float(k), float(min(effective, draws)))


def _log_likelihood(
    design_matrix: Floats, y: Likelihood, weight: Floats | None
) -> Callable[[Floats], Floats]:
    """A function that gives it for each row of coefficients."""
    if isinstance(y, Cox):
        return OrderedCox.of(design_matrix, y).log_likelihood

    def total(coefficients: Floats) -> Floats:
        pointwise = y.pointwise(coefficients @ design_matrix.T)
        return pointwise.sum(axis=1) if weight is None else pointwise @ weight

    return total
