"""An elastic net at one penalty. glum fits it, on only the columns that could enter the model."""

import warnings
from collections.abc import Callable

import numpy as np
from glum import GeneralizedLinearRegressor
from sklearn.exceptions import ConvergenceWarning

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.estimation.linear_predictor import log_odds
from rheumrisk.estimation.logistic import risk_from

# Of the subgradient's L1 norm. glum's default asks for more digits than float32 has.
TOLERANCE = 1e-3
# How many columns may join the working set at once, if it has fewer than that already.
NEWCOMERS = 30
# A matrix with fewer values is fitted whole, since a second call would cost more than it saves.
FEWEST_TO_SCREEN = 200_000
_MEANS: dict[str, Callable[[Floats], Floats]] = {"binomial": risk_from, "poisson": np.exp}


def fit_elastic_net(
    x: Floats,
    family: str,
    y: Floats | Booleans,
    penalty: float,
    l1_ratio: float,
    start: Floats | None,
    offset: Floats | None = None,
) -> Floats:
    """The coefficients of a binomial or Poisson regression, the intercept first, in float32.

    The working set grows until the columns outside it meet the conditions for an optimum at zero
    (Tibshirani et al. 2012), so the result is that of a fit to all the columns.
    """
    y = y.astype(np.float32)

    def fit(columns: Floats, start: Floats | None) -> Floats:
        model = GeneralizedLinearRegressor(
            family=family,
            gradient_tol=TOLERANCE,
            alpha=penalty,
            l1_ratio=l1_ratio,
            start_params=start,
            copy_X=False,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(columns, y, offset=offset)
        return np.append(model.intercept_, model.coef_).astype(np.float32)

    def pull_beyond_penalty(at: Floats) -> Floats:
        mean = _MEANS[family](log_odds(x, at) + (0 if offset is None else offset))
        residuals = y - mean
        return np.abs((residuals - residuals.mean()) @ x) / len(y) - penalty * l1_ratio

    if x.size < FEWEST_TO_SCREEN or x.shape[1] <= NEWCOMERS:
        return fit(x, start)
    found = np.zeros(x.shape[1] + 1, np.float32) if start is None else start.copy()
    working, excess = found[1:] != 0, pull_beyond_penalty(found)
    while True:
        excess[working] = -np.inf
        working[np.argsort(-excess)[: max(NEWCOMERS, working.sum())]] = True
        fitted = np.append(True, working)
        found[fitted] = fit(x.compress(working, axis=1), found[fitted] if found.any() else None)
        excess = pull_beyond_penalty(found)
        if not excess[~working].clip(min=0).sum() > TOLERANCE / 10:
            return found
