"""Whether the cohort has enough cases for models of each size."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.features.basis import spline_basis
from rheumrisk.features.terms import list_terms
from rheumrisk.inference.domains import by_horizon
from rheumrisk.outcomes.types import outcome_of, risk_outcome_of
from rheumrisk.variables import Description


def sample_size(
    cohort: pd.DataFrame, about: Description, order: int, among: Sequence[str] | None
) -> pd.DataFrame:
    """For models of each size, the people that Riley's criteria ask for, given `log_odds` held out.

    With follow-up, `cohort` has each person once for each `horizon`, and the result has each size.
    """
    horizons = by_horizon(cohort)
    people = horizons[0][1]
    splines = spline_basis(people, about.predictors)
    sizes = {"first_order": len(splines.terms), "spline": len(splines.centre)}
    sizes["all_terms"] = len(list_terms(splines.columns, order, among))
    table = pd.DataFrame({"model": list(sizes), "parameters": list(sizes.values())})
    table["cases_per_parameter"] = outcome_of(people).counts()["cases"] / table.parameters
    parts = []
    for at, rows in horizons:
        outcome, score = risk_outcome_of(rows), rows.log_odds.to_numpy()
        required = np.array([outcome.required_sample(size, score) for size in sizes.values()])
        part = table.assign(required=required, n=len(people), enough=required <= len(people))
        parts.append(part.assign(**at, skipped=outcome.unsupported()) if at else part)
    return pd.concat(parts)
