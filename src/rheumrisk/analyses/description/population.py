"""How the cohort relates to the people that it was drawn from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.analyses.description.characteristics import column_values
from rheumrisk.cohort.populations import IN_COHORT, POPULATIONS, in_cohort, in_population
from rheumrisk.estimation.survey import Design
from rheumrisk.estimation.weighted import weighted_sd
from rheumrisk.features.encoding import first_order_columns
from rheumrisk.inference.domains import designs
from rheumrisk.outcomes.types import has_known_outcome, outcome_type
from rheumrisk.variables import Variable

OUTCOME_LABELS = {
    "binary": "Has the outcome",
    "continuous": "The outcome",
    "time_to_event": "Had the event",
}


def prevalence(eligible: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for whole in designs(eligible[~eligible.external]):
        for name in POPULATIONS:
            known = has_known_outcome(whole.people) | (name == "uncertain_as_controls")
            part = whole.subset(in_population(whole.people, name) & known)
            keys = {"population": name, "weighted": whole.keys["weighted"]}
            counts = part.outcome[part.design.weight > 0].counts()
            rows.append(keys | counts | part.outcome.frequency(part.design))
    return pd.DataFrame(rows)


def outcome_mean(eligible: pd.DataFrame) -> pd.DataFrame:
    """A continuous outcome in the cohort, by the survey's design if there is one."""
    people = eligible[~eligible.external]
    design = Design.of(people, weighted=True)
    rows = in_cohort(people).to_numpy() & (design.weight > 0)
    values, design = (
        people[outcome_type(people).as_variable("").name].to_numpy()[rows],
        design[rows],
    )
    row = {"weighted": "weight" in people, "n": len(values)} | design.mean(values).columns("mean")
    return pd.DataFrame([row | {"sd": weighted_sd(values, design.weight)}])


def weighted_characteristics(eligible: pd.DataFrame, variables: Sequence[Variable]) -> pd.DataFrame:
    """Table 1 for the population: means and shares with design-based errors."""
    people = eligible[~eligible.external]
    design, rows = Design.of(people, weighted=True), []
    for column in first_order_columns(variables, reference=True):
        values = column_values(people, column)
        for group, members in outcome_type(people).groups(people).items():
            chosen = (in_cohort(people) & members & values.notna()).to_numpy(bool)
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
    kind_of_outcome = outcome_type(people)
    outcome = [kind_of_outcome.as_variable(OUTCOME_LABELS[kind_of_outcome.name])]
    if "cases" in (groups := kind_of_outcome.groups(people)):
        # A competing event has a code of its own, and is not the outcome.
        is_case = np.where(groups["cases"] | groups["controls"], groups["cases"], np.nan)
        people = people.assign(**{outcome[0].name: is_case})
    columns = [*first_order_columns(outcome), *first_order_columns(variables, reference=True)]
    rows = []
    for kind in (IN_COHORT, "outcome", "predictor", "uncertain", "controls"):
        if not (chosen := people.exclusion == kind).any():
            continue
        for column in columns:
            values = column_values(people, column)
            theirs, cohorts = values[chosen], values[in_cohort(people)]
            spread = np.sqrt((theirs.var() + cohorts.var()) / 2)
            difference = (theirs.mean() - cohorts.mean()) / spread if spread > 0 else np.nan
            summary = {"n": chosen.sum(), "mean": theirs.mean(), "sd": theirs.std()}
            rows.append(
                {"group": kind or "cohort", **column.described, **summary, "difference": difference}
            )
    return pd.DataFrame(rows)
