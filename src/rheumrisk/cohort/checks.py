"""Cohorts that cannot give a sound answer are refused before anything is fitted."""

from collections.abc import Sequence

import pandas as pd

from rheumrisk.cohort.follow_up import require_support_for_models
from rheumrisk.cohort.populations import own_cohort
from rheumrisk.errors import StudyError
from rheumrisk.features.encoding import first_order_columns
from rheumrisk.features.terms import list_terms
from rheumrisk.outcomes.time_to_event import TimeToEvent
from rheumrisk.outcomes.types import by_outcome, outcome_of, outcome_type
from rheumrisk.variables import Variable

# Any analysis needs the first; a split into quarters needs the second for its ROC curves.
FEWEST_OF_A_CLASS, FEWEST_TO_SPLIT = 3, 20
FEWEST_CLUSTERS = 20
MOST_COLUMNS = 500
MOST_ROWS_TIMES_TERMS = 10**9
GIVES_AWAY = {
    "binary": "tells every case from every control",
    "continuous": "ranks people as the outcome does",
    "time_to_event": "tells how or when everyone's follow-up ended",
}


def require_yes_or_no(outcome: Variable) -> None:
    if outcome.kind != "binary":
        test = f'== "{list(outcome.levels)[-1]}"' if outcome.levels else ">= 10"
        raise StudyError(
            f"outcome: '{outcome.name}' is not a yes/no variable. Make one from it under `derived`, "
            f"such as `is_case: {outcome.name} {test}`, and name that. "
            + "To analyse the number itself, set `outcome_type: continuous`."
            * (not outcome.levels)
        )


def check_cohort(cohort: pd.DataFrame, variables: Sequence[Variable], flow: pd.DataFrame) -> None:
    own = cohort[~cohort.external]
    worst = flow.loc[flow.excluded.idxmax()]
    cause = (
        f" The largest exclusion is '{worst.step}' ({worst.excluded:,})." if worst.excluded else ""
    )
    _require_classes(own, "cohort", FEWEST_OF_A_CLASS, cause)
    if flow.external_remaining.iloc[0]:
        _require_classes(cohort[cohort.external], "external sample", FEWEST_OF_A_CLASS, "")
    # NHANES has a `psu`, and a design that is known to be sound.
    if "psu" not in cohort:
        for external, people in cohort.groupby("external"):
            _require_variance(people, "external sample" if external else "cohort")
    for variable in variables:
        known = own[own[variable.name].notna()]
        values, name = known[variable.name], variable.header or variable.name
        if values.nunique() < 2:
            state = "the same for everyone in the cohort" if len(values) else "always missing"
            raise StudyError(f"The predictor '{name}' is {state}. Remove it.")
        if outcome_of(known).is_determined_by(values, variable.kind):
            does = GIVES_AWAY[outcome_type(known).name]
            raise StudyError(
                f"The predictor '{name}' {does}, so it is a copy of "
                "the outcome or a part of its definition. Remove it."
            )


def check_cohort_size(
    cohort: pd.DataFrame,
    variables: list[Variable],
    order: int,
    among: Sequence[str] | None,
    horizons: Sequence[float] = (),
) -> None:
    """What the comparison of models needs on top: enough people to split, and a size within limits."""
    own = own_cohort(cohort)
    _require_classes(
        own, "cohort", FEWEST_TO_SPLIT, " A smaller study can use `priors`, with `models: []`."
    )
    if horizons:
        require_support_for_models(own, horizons)
    if (
        "cluster" in own
        and (clusters := min(each.cluster.nunique() for each in _needed_groups(own).values()))
        < FEWEST_CLUSTERS
    ):
        raise StudyError(
            f"The cases or the controls lie in only {clusters} clusters. Splits that keep clusters "
            f"together need {FEWEST_CLUSTERS}."
        )
    columns = first_order_columns(variables)
    if len(columns) > MOST_COLUMNS:
        raise StudyError(
            f"The predictors make {len(columns)} columns; the limit is {MOST_COLUMNS}."
        )
    if (terms := len(list_terms(columns, order, among))) * len(own) > MOST_ROWS_TIMES_TERMS:
        raise StudyError(
            f"{len(own):,} rows by {terms:,} terms is past the limit of a billion values. "
            "Lower terms.order, or name fewer predictors in terms.among."
        )


def _needed_groups(people: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """With follow-up, people are compared while they are at risk, so all may have the event."""
    groups = by_outcome(people)
    return {"events": groups["cases"]} if outcome_type(people) is TimeToEvent else groups


def _require_classes(people: pd.DataFrame, name: str, fewest: int, hint: str) -> None:
    sizes = {group: len(members) for group, members in _needed_groups(people).items()}
    if min(sizes.values()) < fewest:
        has = " and ".join(f"{size:,} {group}" for group, size in sizes.items())
        each = "" if "events" in sizes else " of each"
        raise StudyError(f"The {name} has {has}, and needs {fewest}{each}.{hint}")


def _require_variance(people: pd.DataFrame, name: str) -> None:
    """Refuse a sampling design from which no standard error can be estimated."""
    if "weight" in people:
        people = people[people.weight > 0]
        if lacking := [group for group, members in _needed_groups(people).items() if members.empty]:
            who = "person" if people.empty else lacking[0].removesuffix("s")
            raise StudyError(
                f"data.weight: every {who} in the {name} has a sampling weight of zero. Name the "
                "column of weights that applies to these people."
            )
    units = people.cluster.nunique() if "cluster" in people else len(people)
    if units < 2:
        raise StudyError(
            f"data.cluster: the {name} is a single cluster, so no confidence interval can be "
            "estimated. Name a column of smaller units, or remove data.cluster."
        )
    if "stratum" in people and units <= people.stratum.nunique():
        raise StudyError(
            f"data.stratum: each stratum of the {name} has a single sampling unit, so no confidence "
            "interval can be estimated. Check data.stratum and data.cluster, or merge strata."
        )
