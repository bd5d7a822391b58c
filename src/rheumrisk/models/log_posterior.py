"""A regression's log posterior density, up to a constant, at many points at once."""

from collections.abc import Callable

import numpy as np

from rheumrisk.arrays import Floats, row_blocks
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.priors import Prior
from rheumrisk.models.grouped_cox import GroupedCox

# Blocks of points are large enough for a quick matrix product, and small enough to reuse memory.
_VALUES_AT_ONCE, _FEWEST_POINTS, _MOST_POINTS = 2**20, 16, 64

# Gives a value for each row of coefficients.
type LogDensity = Callable[[Floats], Floats]


def log_posterior_of(
    design_matrix: Floats, y: Likelihood, prior: Prior, weight: Floats | None = None
) -> LogDensity:
    """`weight` has frequency weights, which only a likelihood of independent rows takes."""
    if weight is not None and not y.rows_are_independent:
        raise TypeError(f"the posterior of a {type(y).__name__} takes no weights")

    def sum_over_rows(coefficients: Floats) -> Floats:
        pointwise = y.pointwise(coefficients @ design_matrix.T)
        return pointwise.sum(axis=1) if weight is None else pointwise @ weight

    log_likelihood = (
        GroupedCox.of(design_matrix, y).log_likelihood if isinstance(y, Cox) else sum_over_rows
    )
    at_once = min(max(_VALUES_AT_ONCE // len(y), _FEWEST_POINTS), _MOST_POINTS)

    def log_posterior(coefficients: Floats) -> Floats:
        blocks = row_blocks(coefficients, at_once)
        penalty = (coefficients - prior.mean) ** 2 @ prior.precision / 2
        return np.concatenate([log_likelihood(each) for each in blocks]) - penalty

    return log_posterior
