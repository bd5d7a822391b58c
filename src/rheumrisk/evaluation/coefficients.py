"""A logistic regression's coefficients, with the errors that its rows' sampling calls for."""

from collections.abc import Callable

import pandas as pd

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.evaluation.estimate import Estimate
from rheumrisk.evaluation.survey import Design
from rheumrisk.models.logistic import Prior, fit_mode


def cohort_design(eligible: pd.DataFrame, weighted: bool) -> Design | None:
    """The cohort's part of everyone's design; None for unweighted, independent people."""
    if not weighted and "cluster" not in eligible:
        return None
    return Design.of(eligible, weighted)[(eligible.exclusion == "").to_numpy()]


def fit_coefficients(
    x: Floats, y: Booleans, prior: Prior, design: Design | None, start: Floats | None = None
) -> Callable[[int], Estimate]:
    """Each coefficient by its position, with a sandwich error under a `design` and else Wald's."""
    if design:
        return design.logistic(x, y, prior, start=start).coefficient
    mode = fit_mode(x, y, prior, start=start)
    errors = mode.standard_errors
    return lambda index: Estimate(mode.coefficients[index], errors[index])
