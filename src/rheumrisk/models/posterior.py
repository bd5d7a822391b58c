"""A regression's posterior, sampled until it passes its diagnostics."""

import logging
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from arviz_stats.base import array_stats

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.errors import StudyError
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.newton import Mode, bound_extreme_rows, fit_mode, relative_row_sizes
from rheumrisk.estimation.priors import Prior
from rheumrisk.models import laplace
from rheumrisk.models.bends import NO_BENDS, Bends, find_bends
from rheumrisk.models.log_posterior import LogDensity, log_posterior_of
from rheumrisk.models.sampler import Sampler
from rheumrisk.records import Record
from rheumrisk.seeds import derive_seed

LARGEST_RHAT = 1.01
LARGEST_PARETO_K = 0.7
FEWEST_EFFECTIVE_DRAWS = 400
# For each of Stan's efforts, the most draws, in multiples of those asked for or of the default.
MOST_DRAWS = (4, 4, 4, 8)
# Chains that go on aim for this many times the draws that seem just enough.
MARGIN = 1.25
LAPLACE_EFFORTS = 5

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

    @property
    def draws_needed(self) -> float:
        """About how many would just pass. R-hat's excess over 1 halves as the draws double."""
        excess = ((self.rhat or 1) - 1) / (LARGEST_RHAT - 1)
        return self.draws * max(excess, FEWEST_EFFECTIVE_DRAWS / max(self.effective_draws, 1))


@dataclass(frozen=True)
class Posterior:
    """Coefficients by chain and draw, the intercept first."""

    chains: Floats
    diagnostics: Diagnostics

    @property
    def draws(self) -> Floats:
        return self.chains.reshape(-1, self.chains.shape[-1])


@dataclass(frozen=True)
class _Problem:
    design_matrix: Floats
    y: Likelihood
    prior: Prior
    mode: Mode
    weight: Floats | None
    sampler: Sampler
    cores: int

    @property
    def model(self) -> tuple[Floats, Likelihood, Prior, Mode]:
        return self.design_matrix, self.y, self.prior, self.mode

    @cached_property
    def log_posterior(self) -> LogDensity:
        return log_posterior_of(self.design_matrix, self.y, self.prior, self.weight)

    @cached_property
    def bends(self) -> Bends:
        return find_bends(self.design_matrix, self.log_posterior, self.mode)

    @property
    def row_weights(self) -> Floats | float:
        return 1.0 if self.weight is None else self.weight


# Takes its own number, counted from 1, and a seed.
type _Attempt = Callable[[int, int], Posterior]


def sample_posterior(
    x: Floats,
    y: Likelihood,
    prior: Prior,
    sampler: Sampler,
    seed: int,
    cores: int = 1,
    weight: Floats | None = None,
) -> Posterior:
    """A posterior that has converged, from the cheapest settings that give one.

    `weight` has frequency weights: a row with a weight of 2 counts as two people.
    """
    design_matrix = bound_extreme_rows(with_intercept(x))[0]
    if weight is None:
        mode = fit_mode(design_matrix, y, prior)
    else:
        start = np.append(y.overall_intercept(weight), np.zeros(x.shape[1]))
        mode = fit_mode(design_matrix, y, prior, weight, start=start)
    problem = _Problem(design_matrix, y, prior, mode, weight, sampler, cores)
    for number, attempt in enumerate(_attempts(problem), start=1):
        posterior = attempt(number, derive_seed(seed, number - 1))
        if not (faults := " and ".join(posterior.diagnostics.faults)):
            return posterior
        log.info("Attempt %d has not converged: %s.", number, faults)
    raise StudyError(
        f"The posterior did not converge in {number} attempts: {faults}. Use fewer "
        "predictors or terms, more posterior.draws, or posterior.method: stan."
    )


def rhat(chains: Floats) -> Floats:
    return np.asarray(array_stats.rhat(chains, chain_axis=0, draw_axis=1))


def hdi(draws: Floats, probability: float) -> Floats:
    """The lower and upper end of each column's highest-density interval."""
    return np.asarray(array_stats.hdi(draws, probability, axis=0)).T


def _attempts(problem: _Problem) -> Iterator[_Attempt]:
    """What to try, the cheapest first."""
    uses_stan = problem.sampler.uses_stan(len(problem.y))
    method = _stan_attempt if uses_stan else _laplace_attempt
    yield partial(method, problem, 0)
    # No column that was standardised on these rows has a value beyond the root of their number.
    outlying = relative_row_sizes(problem.design_matrix) > np.sqrt(len(problem.y))
    if outlying.any():
        # Such a row cuts the posterior off like a wall. Stan diverges there, and the curvature at
        # the mode is the wall's. Importance sampling copes if the other rows shape its proposals.
        log.info("Trying importance sampling, as %d rows have extreme values.", outlying.sum())
        x, others = problem.design_matrix, problem.row_weights * ~outlying
        _, hessian = problem.y.derivatives(x, x @ problem.mode.coefficients, others)
        hessian += np.diag(problem.prior.precision)
        widened = replace(problem, mode=replace(problem.mode, hessian=hessian))
        for effort in range(LAPLACE_EFFORTS):
            yield partial(_laplace_attempt, widened, effort)
    for effort in range(1, len(MOST_DRAWS) if uses_stan else LAPLACE_EFFORTS):
        yield partial(method, problem, effort)


def _stan_attempt(problem: _Problem, effort: int, number: int, seed: int) -> Posterior:
    """Chains that need only more draws go on for about as many, and keep the draws they have."""
    from rheumrisk.models import stan

    sampler = problem.sampler
    run = partial(
        stan.sample,
        *problem.model,
        chains=sampler.chains,
        effort=effort,
        cores=problem.cores,
        weight=problem.weight,
        bends=problem.bends,
    )
    most = MOST_DRAWS[effort] * max(sampler.draws, Sampler.model_fields["draws"].default)
    chains, divergent, _, ends = run(draws=sampler.draws, seed=seed)
    found = _stan_diagnostics(chains, divergent, number)
    while found.faults and not found.divergences and found.draws < most:
        if found.draws_needed > most and effort < len(MOST_DRAWS) - 1:
            break
        wanted = min(most, 50 * math.ceil(MARGIN * found.draws_needed / 50))
        log.info("Going on to %d draws a chain, as %s.", wanted, " and ".join(found.faults))
        more = run(draws=wanted - found.draws, seed=derive_seed(seed, found.draws), start=ends)
        chains, ends = np.concatenate([chains, more.coefficients], axis=1), more.ends
        found = _stan_diagnostics(chains, more.divergent, number)
    return Posterior(chains, found)


def _stan_diagnostics(chains: Floats, divergent: Booleans, number: int) -> Diagnostics:
    axes = {"chain_axis": 0, "draw_axis": 1}
    bulk = array_stats.ess(chains, method="bulk", **axes)
    tail = array_stats.ess(chains, method="tail", prob=(0.05, 0.95), **axes)
    # A stuck chain gives NaN or infinity, which must count as the worst value.
    return Diagnostics(
        method="stan",
        attempt=number,
        chains=chains.shape[0],
        draws=chains.shape[1],
        effective_draws=np.nan_to_num(np.minimum(bulk, tail)).min(),
        rhat=np.nan_to_num(rhat(chains), nan=99, posinf=99).max(),
        divergences=divergent.sum(),
    )


def _laplace_attempt(problem: _Problem, effort: int, number: int, seed: int) -> Posterior:
    draws = problem.sampler.chains * problem.sampler.draws * (1 + effort)
    # Most posteriors pass at once, and then their directions need not be searched for skew.
    bends = problem.bends if effort else NO_BENDS
    found = laplace.sample(
        problem.log_posterior, problem.mode, bends, draws=draws, effort=effort, seed=seed
    )
    diagnostics = Diagnostics(
        method="laplace",
        attempt=number,
        chains=1,
        draws=draws,
        effective_draws=found.effective_draws,
        pareto_k=np.nan_to_num(found.pareto_k, nan=99, posinf=99),
    )
    return Posterior(found.draws[None], diagnostics)
