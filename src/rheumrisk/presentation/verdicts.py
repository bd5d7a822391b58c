"""Whether a model failed its validation, by one stated rule."""

from collections.abc import Iterator
from math import log

import pandas as pd

from rheumrisk.presentation.formats import interval, percent
from rheumrisk.presentation.horizons import by_horizon
from rheumrisk.variables import Description

# A slope, or the odds overall, may be off by this factor either way.
TOLERATED = 1.25


def failures(
    validations: pd.DataFrame, about: Description, published: bool = False
) -> list[tuple[pd.Series, list[str]]]:
    """The rows of a model's validations that failed, with the reasons, external ones first."""
    judged = []
    for _, row in validations.iterrows():
        reasons = list(reasons_to_fail(row, about, published))
        if reasons and (when := by_horizon(row, about)):
            reasons[0] = f"for the risk{when}, {reasons[0]}"
        judged.append((row, reasons))
    return sorted(
        (each for each in judged if each[1]), key=lambda each: each[0]["sample"] != "external"
    )


def reasons_to_fail(row: pd.Series, about: Description, published: bool = False) -> Iterator[str]:
    """A calibration fails only if it is both clearly wrong and wrong by enough to matter.

    A case-control sample with no stated prevalence cannot judge the level of risk. If it is matched,
    it cannot judge the slope of a model fitted elsewhere either: matching removes a part of the signal.
    """
    if row.auc_low <= 0.5:
        yield f"it is not shown to rank people better than chance (AUC {interval(row, 'auc')})"
    clearly = row.slope_low > 1 or row.slope_high < 1
    matched = published and about.relative_to
    if clearly and not matched and not 1 / TOLERATED <= row.slope <= TOLERATED:
        spread = "too extreme" if row.slope < 1 else "too alike"
        if row.slope_low <= 0:
            spread = (
                "in the wrong order" if row.slope_high < 0 else "not shown to follow the outcome"
            )
        yield f"its predictions are {spread} (calibration slope {interval(row, 'slope', 2)})"
    clearly = row.intercept_low > 0 or row.intercept_high < 0
    if clearly and about.relative_to is None and abs(row.intercept) > log(TOLERATED):
        shares = (
            f"it predicts {percent(row.predicted)} where {percent(row.observed)} have the outcome; "
        )
        yield (
            f"its risks are too {'low' if row.intercept > 0 else 'high'} "
            f"({'' if about.case_control or pd.isna(row.observed) else shares}"
            f"calibration intercept {interval(row, 'intercept', 2)})"
        )
