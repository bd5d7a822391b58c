"""How the cohort relates to the people that it was drawn from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.analyses.characteristics import GROUPS, column_values
from rheumrisk.analyses.samples import POPULATIONS, designs
from rheumrisk.evaluation.survey import Design
from rheumrisk.features.encoding import Column, first_order_columns
from rheumrisk.variables import Variable


def prevalence(eligible: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for whole in designs(eligible[~eligible.external]):
        for name, exclusions in POPULATIONS.items():
            known = whole.people.case.notna() | (name == "uncertain_as_controls")
            part = whole.subset(whole.people.exclusion.isin(exclusions) & known)
            case, counted = part.people.case.fillna(0).to_numpy(dtype=bool), part.design.weight > 0
            keys = {"population": name, "weighted": whole.keys["weighted"]}
            counts = {"n": counted.sum(), "cases": case[counted].sum()}
            rows.append(keys | counts | part.design.share("prevalence", case))
    return pd.DataFrame(rows)


def weighted_characteristics(eligible: pd.DataFrame, variables: Sequence[Variable]) -> pd.DataFrame:
    """Table 1 for the population: means and shares with design-based errors."""
    people = eligible[~eligible.external]
    design, rows = Design.of(people, weighted=True), []
    for column in first_order_columns(variables, reference=True):
        values = column_values(people, column)
        for case, group in GROUPS.items():
            chosen = (
                (people.exclusion == "") & people.case.eq(case).fillna(False) & values.notna()
            ).to_numpy(bool)
            mean = design[chosen].mean(values[chosen].to_numpy())
            rows.append(
                {
                    "group": group,
                    **column.described,
                    "mean": mean.estimate,
                    "se": mean.standard_error,
                }
            )
    return pd.DataFrame(rows)


def excluded(eligible: pd.DataFrame, variables: Sequence[Variable]) -> pd.DataFrame:
    """Those left out for each kind of reason, beside the cohort, with standardised differences."""
    people = eligible[~eligible.external]
    outcome = Variable(name="case", label="Has the outcome", kind="binary")
    columns = [
        Column("case", outcome.label, outcome),
        *first_order_columns(variables, reference=True),
    ]
    rows = []
    for kind in ("", "outcome", "predictor", "uncertain", "controls"):
        if not (chosen := people.exclusion == kind).any():
            continue
        for column in columns:
            values = column_values(people, column)
            theirs, cohorts = values[chosen], values[people.exclusion == ""]
            spread = np.sqrt((theirs.var() + cohorts.var()) / 2)
            difference = (theirs.mean() - cohorts.mean()) / spread if spread > 0 else np.nan
            summary = {"n": chosen.sum(), "mean": theirs.mean(), "sd": theirs.std()}
            rows.append(
                {"group": kind or "cohort", **column.described, **summary, "difference": difference}
            )
    return pd.DataFrame(rows)
