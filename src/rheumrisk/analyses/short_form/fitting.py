"""The forms of one partition: chosen, fitted and rounded without the rows that they then predict."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from rheumrisk.analyses.short_form.points import PointsScore, fit_points
from rheumrisk.cohort.populations import fitting_rows, in_population, own_cohort
from rheumrisk.estimation.linear_predictor import with_ties
from rheumrisk.models.hazards import with_log_odds
from rheumrisk.models.held_out import linear_learner
from rheumrisk.models.learner import Scorer
from rheumrisk.models.linear import LinearModel, fit_linear
from rheumrisk.models.registry import bayesian_basis
from rheumrisk.outcomes.types import outcome_type
from rheumrisk.records import Record
from rheumrisk.variables import Description, Variable

MODEL = "spline_pairs"
# The name of the predictions from every predictor. A form's are "SIZE VERSION".
FULL = "full"


class Form(Record):
    size: int
    predictors: list[str]
    score: PointsScore


class Forms(Record):
    forms: list[Form]

    def of_size(self, size: int) -> Form:
        return next(form for form in self.forms if form.size == size)


def divide(people: pd.DataFrame, partition: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows to learn from, and those held out: a fold's or, for the final forms, the external ones."""
    fold = int(partition.split("/")[1]) if partition else 0
    return people[people.fold != fold], people[people.fold == fold]


def fit_form(train: pd.DataFrame, variables: Sequence[Variable], prior_scale: float) -> LinearModel:
    """It is given no other predictor, so it can fill a gap only from answers that the form has."""
    return fit_linear(bayesian_basis(MODEL, train, variables), train, prior_scale)


def fit_and_predict(
    chosen: Mapping[int, list[str]],
    train: pd.DataFrame,
    held: pd.DataFrame,
    about: Description,
    prior_scale: float,
    most_points: int,
) -> tuple[Forms, pd.DataFrame]:
    """The forms, and a column of the held-out rows' log odds for each version of each.

    Everyone eligible is predicted from a fit to everyone. If the study's own cohort is narrower,
    its rows come again, predicted from a fit to the cohort.
    """
    everyone, cohort, forms = fitting_rows(train), own_cohort(train), []
    variables = {f"{size} model": named(about, names) for size, names in chosen.items()}
    variables[FULL] = about.predictors
    scores: dict[str, Scorer] = {}
    for size, names in chosen.items():
        model = fit_form(everyone, named(about, names), prior_scale)
        score, banded = fit_points(model, everyone, about, most_points)
        scores |= {f"{size} banded": banded, f"{size} points": score.predict}
        forms.append(Form(size=size, predictors=names, score=score))

    def models_of(rows: pd.DataFrame) -> dict[str, Scorer]:
        bases = {
            name: partial(bayesian_basis, MODEL, variables=own) for name, own in variables.items()
        }
        return {
            name: linear_learner(basis, prior_scale, about.horizons)(rows)
            for name, basis in bases.items()
        }

    predictions = []
    if in_population(held, "everyone").any():
        predictions.append(_predictions(models_of(everyone) | scores, held, "everyone", about))
    narrowed = any(rows.exclusion.eq("controls").any() for rows in (train, held))
    if narrowed and in_population(held, "cohort").any():
        predictions.append(_predictions(models_of(cohort), held, "cohort", about))
    return Forms(forms=forms), pd.concat(predictions or [pd.DataFrame()])


def named(about: Description, names: Sequence[str]) -> list[Variable]:
    return [each for each in about.predictors if each.name in names]


def _predictions(
    scorers: Mapping[str, Scorer], held: pd.DataFrame, population: str, about: Description
) -> pd.DataFrame:
    people = held[in_population(held, population)]
    known = people.filter(["id", *outcome_type(people).columns, "cluster"]).assign(
        sample=np.where(people.external, "external", "cross_validation"), population=population
    )
    tables = {
        name: with_log_odds(known, with_ties(scorer(people)), about.horizons)
        for name, scorer in scorers.items()
    }
    columns = {name: table.pop("log_odds").to_numpy() for name, table in tables.items()}
    return tables[FULL].assign(**columns)
