"""`fit_logistic`, compiled, for the subsets that quasi-Newton steps do not bring to their mode.

In a small study that is half of them, and each fit is so small that NumPy's calls would be its cost.
"""

import math

import numpy as np
from numba import njit

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.estimation.newton import MOST_STEPS, TOLERANCE


@njit(cache=True, nogil=True)
def newton_mode(x: Floats, case: Booleans, precision: Floats) -> Floats:
    """The posterior mode under normal priors about zero. Column 0 is the intercept's."""
    at, risk = np.zeros(x.shape[1]), np.empty(len(x))
    at[0] = math.log((case.sum() + 1) / (len(case) - case.sum() + 1))
    density = _log_posterior(x, case, precision, at, risk)
    scaled = np.empty_like(x)
    for _ in range(MOST_STEPS):
        gradient = -precision * at
        for row in range(len(x)):
            residual, root = case[row] - risk[row], math.sqrt(risk[row] * (1 - risk[row]))
            for i in range(len(at)):
                gradient[i] += residual * x[row, i]
                scaled[row, i] = root * x[row, i]
        hessian = scaled.T @ scaled
        for i in range(len(at)):
            hessian[i, i] += precision[i]
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < TOLERANCE:
            return at + step
        # The slack lets through a last step whose gain is lost in rounding.
        floor = density - 1e-12 * abs(density)
        density = _log_posterior(x, case, precision, at + step, risk)
        while density < floor:
            step = step / 2
            density = _log_posterior(x, case, precision, at + step, risk)
        at = at + step
    raise ArithmeticError("a subset's fit did not converge")


@njit(cache=True, nogil=True)
def _log_posterior(x: Floats, case: Booleans, precision: Floats, at: Floats, risk: Floats) -> float:
    """This also fills in each row's `risk`."""
    total = 0.0
    for i in range(len(at)):
        total -= precision[i] * at[i] ** 2 / 2
    for row, log_odds in enumerate(x @ at):
        odds = math.exp(-abs(log_odds))
        risk[row] = (1 if log_odds > 0 else odds) / (1 + odds)
        total -= max(-log_odds if case[row] else log_odds, 0) + math.log1p(odds)
    return total
