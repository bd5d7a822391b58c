"""What a reader should be told where a study seems to misuse a follow-up time."""

import logging
from collections.abc import Sequence

import pandas as pd

from rheumrisk.cohort.inclusion import Inclusion
from rheumrisk.cohort.populations import OUTSIDE_POPULATION
from rheumrisk.cohort.table_columns import TableColumns
from rheumrisk.formulas.dependencies import raw_inputs
from rheumrisk.outcomes.time_to_event import ENTRY, TIME
from rheumrisk.tables.times import is_follow_up_time
from rheumrisk.variables import Variable, raw_variables

log = logging.getLogger("rheumrisk")


def time_as_predictor_notes(table: TableColumns, predictors: Sequence[Variable]) -> list[str]:
    """For a binary outcome. Those who have the event are followed for less time, so a time predicts it."""
    return _logged(
        [
            f"The predictor '{each.header}' is named like a follow-up time. If it is one, it is "
            "known only afterwards, and makes the model look far better than it is. Name it under "
            "`follow_up` instead, which also allows for people being followed for different times."
            for each in raw_variables(predictors)
            if each.kind == "number" and is_follow_up_time(table.cells(each.header))
        ]
    )


def selection_by_outcome_notes(
    table: TableColumns, people: pd.DataFrame, inclusion: Inclusion, revealing: Sequence[str]
) -> list[str]:
    """A rule on the outcome is harmless only if those whom it leaves out had no time at risk."""
    derived = table.definition.derived
    # A time such as exit_age - age has an input that is known from the start.
    known_before = set(raw_inputs(table.definition.predictors, derived))
    afterwards = {
        table.table.header(name) for name in set(raw_inputs(revealing, derived)) - known_before
    }
    failed = [step.applies for step in inclusion.exclusions if step.kind == OUTSIDE_POPULATION]
    return _logged(
        [
            f"The rule '{rule.formula}' chooses people by how or when their follow-up ended, which "
            "biases the risks. To start the clock later, subtract that time under `derived`."
            for rule, left_out in zip(inclusion.rules, failed, strict=True)
            if afterwards & {table.table.header(each.header) for each in raw_variables([rule])}
            and (people[TIME] > people[ENTRY])[left_out].any()
        ]
    )


def _logged(notes: list[str]) -> list[str]:
    for note in notes:
        log.warning("%s", note)
    return notes
