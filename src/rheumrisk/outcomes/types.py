"""The types of outcome, and which of them a table of people has."""

import pandas as pd

from rheumrisk.outcomes.binary import BinaryOutcome
from rheumrisk.outcomes.continuous import ContinuousOutcome
from rheumrisk.outcomes.event_by_horizon import EventByHorizon
from rheumrisk.outcomes.interface import Outcome, RiskOutcome
from rheumrisk.outcomes.time_to_event import TimeToEvent

OUTCOME_TYPES: list[type[Outcome]] = [BinaryOutcome, ContinuousOutcome, TimeToEvent]


def outcome_type(people: pd.DataFrame) -> type[Outcome]:
    """Each type has columns of its own, whose names no predictor may take."""
    return next(each for each in OUTCOME_TYPES if set(each.columns) <= set(people.columns))


def outcome_of(people: pd.DataFrame) -> Outcome:
    return outcome_type(people).of(people)


def risk_outcome_of(people: pd.DataFrame) -> RiskOutcome:
    """With follow-up a risk is by some time, so the rows must share one `horizon`."""
    if outcome_type(people) is TimeToEvent:
        if "horizon" not in people:
            raise TypeError("an outcome with follow-up has risks only by a `horizon`")
        return EventByHorizon.of(people)
    if not isinstance(outcome := outcome_of(people), RiskOutcome):
        raise TypeError(f"a {outcome.name} outcome has no risks")
    return outcome


def by_outcome(people: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The people of each of the outcome's groups, such as the cases and the controls."""
    return {name: people[rows] for name, rows in outcome_type(people).groups(people).items()}


def has_known_outcome(people: pd.DataFrame) -> pd.Series:
    return people[list(outcome_type(people).columns)].notna().all(axis=1)


def with_plain_outcome(people: pd.DataFrame) -> pd.DataFrame:
    """The people with the outcome's columns in their plain types, and any unknown outcome as none."""
    columns = outcome_type(people).columns
    return people.fillna(dict.fromkeys(columns, 0)).astype(columns)
