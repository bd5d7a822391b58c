"""A logistic regression's posterior, sampled until it passes its diagnostics."""

import logging
from dataclasses import dataclass

import numpy as np
from arviz_stats.base import array_stats
from numpy.typing import ArrayLike

from rheumrisk.arrays import Booleans, Floats, as_outcome
from rheumrisk.errors import StudyError
from rheumrisk.models import laplace
from rheumrisk.models.logistic import Mode, Prior, fit_mode, with_intercept
from rheumrisk.models.sampler import Sampler
from rheumrisk.records import Record
from rheumrisk.seeds import derive_seed

LARGEST_RHAT = 1.01
LARGEST_PARETO_K = 0.7
FEWEST_EFFECTIVE_DRAWS = 400
# Each attempt's multiple of the draws asked for.
ATTEMPTS = (1, 2, 8)

log = logging.getLogger(__name__)


class Diagnostics(Record):
    """The worst value over the coefficients. Stan has R-hat; the Laplace method has Pareto k."""

    method: str
    attempt: int
    chains: int
    draws: int
    effective_draws: float
    rhat: float | None = None
    divergences: int | None = None
    pareto_k: float | None = None

    @property
    def faults(self) -> list[str]:
        found = []
        if self.rhat is not None and self.rhat >= LARGEST_RHAT:
            found.append(f"R-hat is {self.rhat:.3f}")
        if self.pareto_k is not None and self.pareto_k >= LARGEST_PARETO_K:
            found.append(f"Pareto k is {self.pareto_k:.2f}")
        if self.effective_draws < FEWEST_EFFECTIVE_DRAWS:
            found.append(f"only {self.effective_draws:.0f} draws are effective")
        if self.divergences:
            found.append(f"{self.divergences} transitions diverged")
        return found


@dataclass(frozen=True)
class Posterior:
    """Coefficients by chain and draw, the intercept first."""

    chains: Floats
    diagnostics: Diagnostics

    @property
    def draws(self) -> Floats:
        return self.chains.reshape(-1, self.chains.shape[-1])


def sample_posterior(
    x: Floats, y: ArrayLike, prior: Prior, sampler: Sampler, seed: int, cores: int = 1
) -> Posterior:
    """A posterior that has converged. Stronger settings are tried twice before giving up."""
    design, case = with_intercept(x), as_outcome(y)
    mode = fit_mode(design, case, prior)
    attempt = _stan_attempt if sampler.uses_stan(len(case)) else _laplace_attempt
    for effort in range(len(ATTEMPTS)):
        posterior = attempt(
            design, case, prior, mode, sampler, effort, derive_seed(seed, effort), cores
        )
        if not (faults := " and ".join(posterior.diagnostics.faults)):
            return posterior
        log.info("Attempt %d of %d has not converged: %s.", effort + 1, len(ATTEMPTS), faults)
    raise StudyError(
        f"The posterior did not converge in {len(ATTEMPTS)} attempts: {faults}. Use fewer "
        "predictors or terms, more posterior.draws, or posterior.method: stan."
    )


def rhat(chains: Floats) -> Floats:
    return np.asarray(array_stats.rhat(chains, chain_axis=0, draw_axis=1))


def hdi(draws: Floats, probability: float) -> Floats:
    """The lower and upper end of each column's highest-density interval."""
    return np.asarray(array_stats.hdi(draws, probability, axis=0)).T


def _stan_attempt(
    design: Floats,
    y: Booleans,
    prior: Prior,
    mode: Mode,
    sampler: Sampler,
    effort: int,
    seed: int,
    cores: int,
) -> Posterior:
    from rheumrisk.models import stan

    size = {"chains": sampler.chains, "draws": sampler.draws * ATTEMPTS[effort]}
    chains, divergent = stan.sample(
        design, y, prior, mode, **size, effort=effort, seed=seed, cores=cores
    )
    axes = {"chain_axis": 0, "draw_axis": 1}
    bulk = array_stats.ess(chains, method="bulk", **axes)
    tail = array_stats.ess(chains, method="tail", prob=(0.05, 0.95), **axes)
    # A stuck chain gives NaN or infinity, which must count as the worst value.
    diagnostics = Diagnostics(
        method="stan",
        attempt=effort + 1,
        **size,
        effective_draws=np.nan_to_num(np.minimum(bulk, tail)).min(),
        rhat=np.nan_to_num(rhat(chains), nan=99, posinf=99).max(),
        divergences=divergent.sum(),
    )
    return Posterior(chains, diagnostics)


def _laplace_attempt(
    design: Floats,
    y: Booleans,
    prior: Prior,
    mode: Mode,
    sampler: Sampler,
    effort: int,
    seed: int,
    _cores: int,
) -> Posterior:
    draws = sampler.chains * sampler.draws * (1 + effort)
    found = laplace.sample(design, y, prior, mode, draws=draws, effort=effort, seed=seed)
    diagnostics = Diagnostics(
        method="laplace",
        attempt=effort + 1,
        chains=1,
        draws=draws,
        effective_draws=found.effective_draws,
        pareto_k=np.nan_to_num(found.pareto_k, nan=99, posinf=99),
    )
    return Posterior(found.draws[None], diagnostics)
