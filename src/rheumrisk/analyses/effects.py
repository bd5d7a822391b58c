"""The predictors' adjusted odds ratios, and whether there are enough cases to estimate them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.evaluation.coefficients import cohort_design, fit_coefficients
from rheumrisk.evaluation.goodness import cox_snell_r2
from rheumrisk.evaluation.sample_size import required_sample
from rheumrisk.features.basis import spline_basis, terms_basis
from rheumrisk.features.terms import list_terms
from rheumrisk.models.logistic import (
    centred_prior,
    risk_from,
    with_intercept,
)
from rheumrisk.variables import Description


def odds_ratios(eligible: pd.DataFrame, about: Description, prior_scale: float) -> pd.DataFrame:
    """The first-order model on the cohort: plain, design-based, and adjusted for the survey's cycle."""
    people = eligible[~eligible.external]
    cohort = people[people.exclusion == ""]
    basis, case = terms_basis(cohort, about.predictors), cohort.case.to_numpy(dtype=bool)
    x = with_intercept(basis.transform(cohort))
    fits = {"plain": x} | ({"weighted": x} if "weight" in people else {})
    if about.instrument_changes:
        cycles = pd.get_dummies(cohort.cycle, drop_first=True, dtype=float)
        fits["cycle"] = np.column_stack([x, cycles])
    rows = []
    for name, columns in fits.items():
        prior = centred_prior(columns.shape[1] - 1, prior_scale)
        design = cohort_design(people, weighted=name == "weighted")
        coefficient = fit_coefficients(columns, case, prior, design)
        for index, (column, sd) in enumerate(zip(basis.columns, basis.scale, strict=True)):
            ratios = coefficient(index + 1).as_odds_ratio(1 / sd if column.binary else 1)
            step = "0 to 1" if column.binary else f"{sd:.3g} {column.variable.unit}".strip()
            rows.append({"fit": name, **column.described, "per": step, **ratios})
    return pd.DataFrame(rows)


def sample_size(
    cohort: pd.DataFrame, about: Description, order: int, among: Sequence[str] | None
) -> pd.DataFrame:
    """For models of each size, the people that Riley's criteria ask for, given `log_odds` held out."""
    case = cohort.case.to_numpy(dtype=bool)
    share, r2 = case.mean(), cox_snell_r2(case, risk_from(cohort.log_odds.to_numpy()))
    splines = spline_basis(cohort, about.predictors)
    sizes = {"first_order": len(splines.terms), "spline": len(splines.centre)}
    sizes["all_terms"] = len(list_terms(splines.columns, order, among))
    table = pd.DataFrame({"model": list(sizes), "parameters": list(sizes.values())})
    table["cases_per_parameter"] = case.sum() / table.parameters
    table["required"] = [required_sample(size, r2, share) for size in sizes.values()]
    return table.assign(n=len(case), enough=table.required <= len(case))
