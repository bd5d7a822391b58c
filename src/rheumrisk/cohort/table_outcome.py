"""The outcome in a user's table: cases and controls, or a number."""

import logging
from dataclasses import dataclass

import pandas as pd

from rheumrisk.cohort.continuous_outcome import continuous_outcome_words, with_continuous_outcome
from rheumrisk.cohort.populations import Exclusion
from rheumrisk.cohort.settings import CohortDefinition, Data
from rheumrisk.cohort.table_columns import TableColumns, column_notes, stacked
from rheumrisk.tables.outcome import read_outcomes
from rheumrisk.variables import FollowUpDescription, Variable

log = logging.getLogger("rheumrisk")


@dataclass(frozen=True)
class TableOutcome:
    """The people with their outcome, its `words` for the description, and `Intake`'s exclusions."""

    people: pd.DataFrame
    words: dict[str, str]
    first: list[Exclusion]
    last: list[Exclusion]
    follow_up: FollowUpDescription | None = None


def continuous_outcome(people: pd.DataFrame, variable: Variable) -> TableOutcome:
    people = with_continuous_outcome(people, variable)
    words = continuous_outcome_words(variable.label, variable.unit)
    return TableOutcome(people, words, [Exclusion("outcome", "No outcome", people.group == "")], [])


def binary_outcome(
    people: pd.DataFrame, tables: list[TableColumns], included: pd.Series
) -> TableOutcome:
    data, definition = tables[0].data, tables[0].definition
    outcomes = read_outcomes(
        [each.cells(definition.outcome) for each in tables],
        definition.cases,
        definition.controls,
        column_notes(data, definition.outcome).options,
    )
    people = pd.concat([people.id, stacked(outcomes, tables), people.drop(columns="id")], axis=1)
    words, first, last = _cases_and_controls(people, included, data, definition)
    return TableOutcome(people.drop(columns="narrowed"), words, first, last)


def _cases_and_controls(
    people: pd.DataFrame, included: pd.Series, data: Data, definition: CohortDefinition
) -> tuple[dict[str, str], list[Exclusion], list[Exclusion]]:
    """The groups in words, who has no outcome, and who is neither a case nor a wanted control."""
    own = people[included & ~people.external]

    def label(groups: pd.Series) -> str:
        return f"{definition.outcome} = {' or '.join(sorted(groups.unique()))}"

    controls = own[own.case == 0]
    # A rare outcome that the study does not name itself would point to somebody.
    rare = controls.narrowed & (
        controls.groupby("group").group.transform("size") < data.smallest_cell
    )
    unwanted = sorted(people.group[people.narrowed & included].unique())
    unknown = sorted(set(people.group[people.case.isna() & included].unique()) - {""})
    if unwanted:
        log.warning(
            "People with %s are left out of the cohort, and are controls in the saved model. If "
            "their outcome is unknown, list the value under `missing` for this column.",
            label(people.group[people.narrowed & included]),
        )
    wording = definition.derived.get(definition.outcome, column_notes(data, definition.outcome))
    words = {
        "outcome": wording.label or definition.outcome,
        "cases": label(own.group[own.case == 1]),
        "controls": label(controls.group[~controls.narrowed]),
        "all_controls": label(controls.group.mask(rare, "a rarer value")),
    }
    first = [
        Exclusion("outcome", "No outcome", people.case.isna() & (people.group == "")),
    ]
    first += [
        Exclusion("outcome", f"No outcome: {definition.outcome} = {name}", people.group == name)
        for name in unknown
    ]
    last = [
        Exclusion("controls", f"{definition.outcome} = {name}", people.group == name)
        for name in unwanted
    ]
    return words, first, last
