"""A start so near the mode that one exact Newton step confirms it, found in single precision."""

import numpy as np

from rheumrisk.arrays import Floats
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.priors import Prior

# With fewer rows, an exact step costs no more than one of these.
FEWEST_ROWS = 3000
_MOST_STEPS = 15
# Newton's squared decrements: below the first the Hessian is kept, and after the second one step is left.
_NEAR, _CONVERGED = 2.0, 1e-7


def warm_start(
    x: Floats,
    likelihood: Likelihood,
    prior: Prior,
    weight: Floats | float,
    offset: Floats | float,
    start: Floats | None,
) -> Floats | None:
    """Improve on `start`, or give it back if the steps do not settle. No estimate depends on which."""
    if len(x) < FEWEST_ROWS or not likelihood.rows_are_independent:
        return start
    single, coefficients, before = x.astype(np.float32), np.zeros(x.shape[1]), np.inf
    if start is None:
        coefficients[0] = likelihood.overall_intercept(np.broadcast_to(weight, len(x)))
    else:
        coefficients += start
    with np.errstate(all="ignore"):
        for _ in range(_MOST_STEPS):
            linear = single @ coefficients.astype(np.float32) + np.float32(offset)
            residuals, information = likelihood.residuals_and_information(linear)
            gradient = (weight * residuals).astype(np.float32) @ single
            gradient = gradient - prior.precision * (coefficients - prior.mean)
            if before > _NEAR:
                scaled = single * np.sqrt(weight * information, dtype=np.float32)[:, None]
                hessian = (scaled.T @ scaled).astype(float)
                # The damping covers single precision's error, where one column repeats others.
                inverse = np.linalg.inv(
                    hessian + np.diag(prior.precision + 1e-5 * np.diag(hessian))
                )
            step = inverse @ gradient
            if not (decrement := float(gradient @ step)) < before:
                return coefficients if before < _NEAR else start
            coefficients, before = coefficients + step, decrement
            if decrement < _CONVERGED:
                return coefficients
    return coefficients if before < _NEAR else start
