"""The normal approximation at the mode, corrected by Pareto-smoothed importance sampling."""

from dataclasses import dataclass

import numpy as np
from arviz_stats.base import array_stats

from rheumrisk.arrays import Floats
from rheumrisk.estimation.newton import Mode
from rheumrisk.models.bends import Bends
from rheumrisk.models.log_posterior import LogDensity

# Tails heavier than the posterior's keep the importance weights bounded.
DEGREES_OF_FREEDOM, FEWEST_DEGREES = 30, 4


@dataclass(frozen=True)
class Resampled:
    draws: Floats
    pareto_k: float
    effective_draws: float


def sample(
    log_posterior: LogDensity, mode: Mode, bends: Bends, *, draws: int, effort: int, seed: int
) -> Resampled:
    """Weigh proposals against the true posterior and resample them (Vehtari et al. 2024).

    Each step of `effort` first moves the proposal to the weighted mean and covariance.
    """
    random = np.random.default_rng(seed)
    size, count = len(mode.coefficients), max(4 * draws, 8000)
    centre, root = np.zeros(size), np.eye(size)
    freedom = max(DEGREES_OF_FREEDOM / 2**effort, FEWEST_DEGREES)
    for rounds_left in reversed(range(2 * effort + 1)):
        standard = random.standard_normal((count, size))
        standard /= np.sqrt(random.chisquare(freedom, (count, 1)) / freedom)
        z = centre + standard @ root.T
        whitened, log_jacobian = bends.apply(z)
        proposals = mode.coefficients + whitened @ mode.root.T
        log_proposal = -(freedom + size) / 2 * np.log1p((standard**2).sum(axis=1) / freedom)
        # ArviZ's function takes log likelihoods to leave out, and so negates its argument.
        log_weights, k = array_stats.psislw(log_proposal - log_jacobian - log_posterior(proposals))
        weights = np.exp(log_weights)
        weights /= weights.sum()
        effective = 1 / (weights @ weights)
        if rounds_left:
            trust = effective / (effective + 2 * size)
            centre = weights @ z
            spread = (z - centre).T * weights @ (z - centre)
            root = np.linalg.cholesky(trust * spread + (1 - trust) * root @ root.T)
    positions = (random.random() + np.arange(draws)) / draws
    chosen = np.searchsorted(np.cumsum(weights), positions).clip(max=count - 1)
    return Resampled(proposals[random.permutation(chosen)], float(k), float(min(effective, draws)))
