"""The workflow's steps that describe the cohort and estimate the prevalence."""

import pandas as pd

from rheumrisk.analyses.description import population
from rheumrisk.analyses.description.adjusted_effects import FirstOrderModel
from rheumrisk.analyses.description.characteristics import characteristics
from rheumrisk.analyses.description.follow_up import follow_up_tables
from rheumrisk.analyses.description.prevalence import age_standard, prevalence_by_group
from rheumrisk.errors import StudyError
from rheumrisk.inference.imputation.datasets import Imputation
from rheumrisk.outcomes.types import outcome_type
from rheumrisk.variables import Description


def describe_cohort(
    cohort: pd.DataFrame,
    eligible: pd.DataFrame,
    about: Description,
    prior_scale: float,
    imputation: Imputation,
) -> dict[str, pd.DataFrame]:
    kind = outcome_type(eligible)
    if about.follow_up:
        tables = follow_up_tables(eligible, about, about.follow_up)
    elif kind.name == "binary":
        tables = {"prevalence": population.prevalence(eligible)}
    else:
        tables = {"outcome_mean": population.outcome_mean(eligible)}
    if not about.predictors:
        return tables
    if kind.name != "continuous":
        model = FirstOrderModel.of(eligible, about, prior_scale, imputation)
        tables[f"{kind.effect}s"] = effects = model.effects()
        if about.follow_up:
            tables["hazard_ratios_by_period"] = model.effects_by_period(effects, about.follow_up)
    return tables | {
        "characteristics": characteristics(cohort, about.predictors),
        "weighted_characteristics": population.weighted_characteristics(eligible, about.predictors),
        "excluded": population.excluded(eligible, about.predictors),
    }


def estimate_prevalence(eligible: pd.DataFrame, about: Description) -> dict[str, pd.DataFrame]:
    if about.follow_up:
        raise StudyError(
            "An outcome with follow-up has no prevalence. The target `cohort` gives its rates, and "
            "its risk over time."
        )
    if outcome_type(eligible).name == "continuous":
        raise StudyError(
            "A continuous outcome has no prevalence. The target `cohort` gives its mean."
        )
    if about.case_control:
        raise StudyError(
            "A case-control sample has no prevalence, because its share of cases was chosen. "
            "The target `cohort` describes the sample."
        )
    return {
        "prevalence_by_group": prevalence_by_group(eligible, about),
        "age_standard": age_standard(eligible),
    }
