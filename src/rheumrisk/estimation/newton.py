"""The posterior mode of a regression, by Newton's method, for any likelihood."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from rheumrisk.arrays import Floats
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.priors import Prior

# How many times its column's typical size a value may be before its row counts as extreme.
_EXTREME = 1e5
MOST_STEPS = 200
# Newton's squared decrement: the remaining error, in squared standard errors.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Mode:
    """The coefficients at the mode, and the negative log posterior's Hessian there."""

    coefficients: Floats
    hessian: Floats = field(repr=False)
    log_likelihood: float

    @property
    def covariance(self) -> Floats:
        return np.linalg.inv(self.hessian)

    @property
    def standard_errors(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))

    @property
    def root(self) -> Floats:
        """The matrix that turns standard normal values into draws about the mode."""
        return np.linalg.inv(np.linalg.cholesky(self.hessian)).T


def bound_extreme_rows(
    design_matrix: Floats, offset: Floats | float = 0.0
) -> tuple[Floats, Floats]:
    """Scale down rows so large that rounding would erase all others from the Hessian.

    A code such as 9999, cubed and standardised on other rows, can reach 1e14. Such a row's risk is
    0 or 1 for almost any coefficients, so only the sign of its log odds matters, and scaling keeps
    that. The mode moves by about 1e-4. Ordinary data are returned as they are.
    """
    if max(design_matrix.max(), -design_matrix.min()) > _EXTREME:
        excess = (relative_row_sizes(design_matrix) / _EXTREME).clip(min=1)
        design_matrix, offset = design_matrix / excess[:, None], offset / excess
    return design_matrix, np.clip(offset, -_EXTREME, _EXTREME)


def relative_row_sizes(design_matrix: Floats) -> Floats:
    """Each row's largest value, in multiples of its column's median size (taken as at least 1)."""
    size = np.abs(design_matrix)
    typical = np.ma.median(np.ma.masked_equal(size, 0), axis=0).filled(1).clip(min=1)
    return (size / typical).max(axis=1)


def fit_mode(
    design_matrix: Floats,
    likelihood: Likelihood,
    prior: Prior,
    weight: Floats | float = 1.0,
    offset: Floats | float = 0.0,
    start: Floats | None = None,
) -> Mode:
    """Newton's method, halving any step that would lower the posterior. Column 0 is the intercept's."""
    x, offset = bound_extreme_rows(design_matrix, offset)

    def evaluate(at: Floats) -> tuple[Callable[[], tuple[Floats, Floats]], float, float]:
        log_likelihood, derivatives = likelihood.value_and_derivatives(x, x @ at + offset, weight)
        penalty = float(prior.precision @ (at - prior.mean) ** 2) / 2
        return derivatives, log_likelihood, log_likelihood - penalty

    coefficients = _rough_start(x, likelihood, prior, weight, offset) if start is None else start
    derivatives, log_likelihood, density = evaluate(coefficients)
    for _ in range(MOST_STEPS):
        gradient, hessian = derivatives()
        gradient -= prior.precision * (coefficients - prior.mean)
        hessian += np.diag(prior.precision)
        step: Floats = np.linalg.solve(hessian, gradient)
        if gradient @ step < TOLERANCE:
            return Mode(coefficients + step, hessian, log_likelihood)
        # The slack lets through a last step whose gain is lost in rounding.
        while (trial := evaluate(coefficients + step))[2] < density - 1e-12 * abs(density):
            step = step / 2
        coefficients = coefficients + step
        derivatives, log_likelihood, density = trial
    raise ArithmeticError(f"the fit did not converge in {MOST_STEPS} Newton steps")


def _rough_start(
    x: Floats, likelihood: Likelihood, prior: Prior, weight: Floats | float, offset: Floats | float
) -> Floats:
    """The mode on every eighth row if those are plenty, or else the intercept alone. Each saves steps."""
    if likelihood[::8].effective_size < 10 * x.shape[1]:
        intercept = likelihood.overall_intercept() - np.clip(offset, -30, 30).mean()
        return np.append(intercept, np.zeros(x.shape[1] - 1))
    weights, offsets = (np.broadcast_to(values, len(x))[::8] for values in (weight, offset))
    return fit_mode(
        np.ascontiguousarray(x[::8]), likelihood[::8], prior, weights, offsets
    ).coefficients
