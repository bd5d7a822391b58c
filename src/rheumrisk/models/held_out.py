"""Models' predictions for rows that they were not fitted on."""

from collections.abc import Callable, Sequence

import pandas as pd

from rheumrisk.estimation.linear_predictor import with_ties
from rheumrisk.features.basis import Basis
from rheumrisk.models.hazards import at_horizons, with_log_odds
from rheumrisk.models.learner import Learner, Scorer
from rheumrisk.models.linear import fit_competing_cause, fit_linear
from rheumrisk.outcomes.types import outcome_type


def predict(
    name: str, scorer: Scorer, people: pd.DataFrame, sample: str, horizons: Sequence[float] = ()
) -> pd.DataFrame:
    """A row for each person, and with follow-up for each horizon."""
    known = people.filter(["id", *outcome_type(people).columns, "cluster"])
    return with_log_odds(
        known.assign(model=name, sample=sample), with_ties(scorer(people)), horizons
    )


def linear_learner(
    basis_for: Callable[[pd.DataFrame], Basis], prior_scale: float, horizons: Sequence[float] = ()
) -> Learner:
    """A competing event is fitted on the event's basis, as it is in a saved model."""

    def learn(train: pd.DataFrame) -> Scorer:
        basis = basis_for(train)
        learner = at_horizons(
            lambda rows: fit_linear(basis, rows, prior_scale).log_odds,
            horizons,
            competing=lambda rows: fit_competing_cause(basis, rows).log_odds,
        )
        return learner(train)

    return learn


def on_split(
    name: str, scorer: Scorer, cohort: pd.DataFrame, horizons: Sequence[float] = ()
) -> list[pd.DataFrame]:
    """Predictions for the validation and test rows of the paper's split."""
    return [
        predict(name, scorer, cohort[cohort.split == sample], sample, horizons)
        for sample in ("validation", "test")
    ]


def on_external(
    name: str, learner: Learner, cohort: pd.DataFrame, horizons: Sequence[float] = ()
) -> list[pd.DataFrame]:
    """Predictions for the external rows, from a fit to all the others."""
    external = cohort.split == "external"
    if not external.any():
        return []
    return [predict(name, learner(cohort[~external]), cohort[external], "external", horizons)]


def on_fold(
    name: str, learner: Learner, rows: pd.DataFrame, horizons: Sequence[float] = ()
) -> list[pd.DataFrame]:
    """Predictions for a fold's test rows, from a fit to its whole training part."""
    test = rows.split == "test"
    return [predict(name, learner(rows[~test]), rows[test], "cross_validation", horizons)]
