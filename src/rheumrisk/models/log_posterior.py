"""A regression's log posterior density, up to a constant, at many points at once."""

from collections.abc import Callable

import numpy as np

from rheumrisk.arrays import Floats, row_blocks
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.priors import Prior
from rheumrisk.models.ordered_cox import OrderedCox

_VALUES_AT_ONCE = 2**18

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
        OrderedCox.of(design_matrix, y).log_likelihood if isinstance(y, Cox) else sum_over_rows
    )

    def log_posterior(coefficients: Floats) -> Floats:
        blocks = row_blocks(coefficients, max(16, _VALUES_AT_ONCE // len(y)))
        penalty = (coefficients - prior.mean) ** 2 @ prior.precision / 2
        return np.concatenate([log_likelihood(each) for each in blocks]) - penalty

    return log_posterior
