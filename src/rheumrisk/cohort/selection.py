"""From everyone in the data to the cohort, with a reason for each exclusion."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from rheumrisk.cohort.case_control import CaseControl
from rheumrisk.cohort.checks import check_cohort
from rheumrisk.cohort.derivation import Fault
from rheumrisk.cohort.follow_up import check_delayed_entry, check_horizons
from rheumrisk.cohort.formula_notes import fault_notes, top_code_notes
from rheumrisk.cohort.imputed_formulas import check_imputable
from rheumrisk.cohort.levels import with_cohort_levels
from rheumrisk.cohort.partitions import paper_split
from rheumrisk.cohort.populations import (
    IN_COHORT,
    OUTSIDE_POPULATION,
    Exclusion,
    in_cohort,
    in_population,
)
from rheumrisk.cohort.scope import zero_outside_scope
from rheumrisk.outcomes.types import outcome_type, with_plain_outcome
from rheumrisk.seeds import derive_seed
from rheumrisk.variables import Description, with_inputs

DESIGN_COLUMNS = ["cycle", "weight", "stratum", "psu", "cluster", "offset"]


@dataclass(frozen=True)
class Intake:
    """People from any source, with `id`, the outcome, `group`, `external` and the predictors.

    Missing predictors exclude people after `first` and before `last`, so that those who leave for
    their outcome group alone can still be given a risk.
    """

    people: pd.DataFrame
    about: Description
    first: Sequence[Exclusion]
    last: Sequence[Exclusion]
    sampling: CaseControl | None = None
    # Rows of totals that were dropped from the study's table and from the external one.
    total_rows: tuple[int, int] = (0, 0)
    faults: Sequence[Fault] = ()


@dataclass(frozen=True)
class Selection:
    cohort: pd.DataFrame
    eligible: pd.DataFrame
    flow: pd.DataFrame
    about: Description


def select_cohort(intake: Intake, seed: int) -> Selection:
    """Apply the exclusions in order, and split the people who remain."""
    people, variables = (
        intake.people.assign(exclusion=IN_COHORT, reason=""),
        intake.about.predictors,
    )
    zero_outside_scope(people, variables)
    missing = [
        Exclusion("predictor", f"{variable.label}: missing", people[variable.name].isna())
        for variable in ([] if intake.about.imputes else variables)
    ]
    flow = [_flow_row("Everyone in the data", people, ~in_cohort(people))]
    if any(intake.total_rows):
        own, external = intake.total_rows
        step_row = {"step": "A row of totals", "excluded": own, "external_excluded": external}
        rows = {
            "remaining": (~people.external).sum() + own,
            "external_remaining": people.external.sum() + external,
        }
        flow = [flow[0] | rows, flow[0] | step_row]
    for step in (*intake.first, *missing, *intake.last):
        leaving = step.applies & in_cohort(people)
        people.loc[leaving, ["exclusion", "reason"]] = step.kind, step.reason
        flow.append(_flow_row(step.reason, people, leaving))

    people, about = with_cohort_levels(people, intake.about)
    variables, modelled = about.predictors, in_population(people, "uncertain_as_controls")
    if about.imputes:
        check_imputable(people[modelled], variables, intake.faults)
        for variable in about.also_read:
            check_imputable(people[modelled], [variable], intake.faults)
    asked = people[~people.exclusion.isin(["age", OUTSIDE_POPULATION])]
    notes = about.formula_notes + fault_notes(intake.faults, asked, about.smallest_cell)
    notes += top_code_notes(with_inputs([*variables, *about.also_read, *about.inclusion]))
    about = about.model_copy(update={"formula_notes": notes})
    if intake.sampling and intake.sampling.gives_risks:
        sampled = with_plain_outcome(people[in_population(people, "everyone")])
        people["offset"] = intake.sampling.offsets(sampled)
    cohort = with_plain_outcome(people[in_cohort(people)])
    check_cohort(cohort, variables, pd.DataFrame(flow))
    if about.follow_up:
        check_horizons(cohort[~cohort.external], about.follow_up)
        check_delayed_entry(cohort[~cohort.external], about.follow_up)
    split = paper_split(cohort[~cohort.external], derive_seed(seed, "split"))
    cohort["split"] = split.reindex(cohort.index, fill_value="external")
    cohort = cohort.filter(
        [
            "id",
            *outcome_type(people).columns,
            "split",
            *(each.name for each in with_inputs(variables)),
            *DESIGN_COLUMNS,
        ]
    )
    return Selection(cohort.reset_index(drop=True), people, pd.DataFrame(flow), about)


def _flow_row(reason: str, people: pd.DataFrame, leaving: pd.Series) -> dict[str, object]:
    remaining = in_cohort(people)
    return {
        "step": reason,
        "excluded": (leaving & ~people.external).sum(),
        "remaining": (remaining & ~people.external).sum(),
        "external_excluded": (leaving & people.external).sum(),
        "external_remaining": (remaining & people.external).sum(),
    }
