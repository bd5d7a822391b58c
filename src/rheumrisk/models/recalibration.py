"""A saved model updated for other people: a new intercept or baseline hazard, and one new slope.

The relative sizes of its coefficients are kept (Steyerberg et al. 2004, Stat Med 23:2567; van
Houwelingen 2000, Stat Med 19:3401).
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.estimation.estimate import Estimate
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.linear_predictor import log_odds, sampling_offset, with_intercept
from rheumrisk.estimation.priors import FLAT_SCALE, centred_prior
from rheumrisk.estimation.regression import Regression
from rheumrisk.estimation.survey import Design
from rheumrisk.models.saved import AppliesTo, SavedModel
from rheumrisk.models.saved_hazards import Cause
from rheumrisk.models.saving_hazards import causes_to_save, estimate_baseline, saved_follow_up
from rheumrisk.outcomes.time_to_event import TimeToEvent
from rheumrisk.outcomes.types import outcome_of
from rheumrisk.variables import Description


class Recalibration(NamedTuple):
    """The updated model, and a row with the `slope` and any `intercept` of each cause."""

    model: SavedModel
    updates: list[dict[str, Any]]


def recalibrate(
    model: SavedModel, answers: pd.DataFrame, people: pd.DataFrame, about: Description
) -> Recalibration:
    """`answers` are the model's variables for `people`, who have the outcome and any clusters.

    The new model's intervals allow for the uncertainty of the update, and not for that of the
    original coefficients. It has no threshold, since the old one was on the old scale.
    """
    x, design = model.basis.transform(answers), Design.of(people, weighted=False)
    if about.follow_up:
        fields, updates = _with_new_baselines(model, x, people, design, about)
    else:
        fields, updates = _with_new_intercept(model, x, people, design)
    if blanks := model.missing_values:
        variance = blanks.log_odds_variance * updates[0]["slope"] ** 2
        fields["missing_values"] = blanks.model_copy(update={"log_odds_variance": variance})
    applies_to = AppliesTo(
        **about.model_dump(include={"outcome", "population", "cases", "source"}),
        controls=about.all_controls,
        inclusion=about.inclusion,
        simulated=about.simulated or model.applies_to.simulated,
    )
    fields |= {"model": f"{model.model}, recalibrated", "applies_to": applies_to}
    fields |= {"threshold": None, "format_version": 2}
    return Recalibration(SavedModel(**dict(model) | fields), updates)


def _with_new_intercept(
    model: SavedModel, x: Floats, people: pd.DataFrame, design: Design
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    old = np.array(model.mean)
    fit = _line(log_odds(x, old), outcome_of(people), design, sampling_offset(people))
    line, covariance = fit.estimates([0, 1])
    directions = np.column_stack([np.eye(len(old))[0], old])
    fields = {
        "mean": (directions @ line).tolist(),
        "covariance": (directions @ covariance @ directions.T).tolist(),
    }
    update = fit.coefficient(0).columns("intercept") | fit.coefficient(1).columns("slope")
    return fields, [{"cause": "event"} | update]


def _with_new_baselines(
    model: SavedModel, x: Floats, people: pd.DataFrame, design: Design, about: Description
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Where the model has no competing cause and the study has, the event's predictor serves both."""
    assert about.follow_up
    causes, updates = [], []
    by_cause = causes_to_save(people, about.follow_up, about.smallest_cell)
    olds = model.causes[0], model.causes[-1]
    for name, rows, cause in zip(("event", "competing"), by_cause, olds, strict=False):
        old = np.array(cause.mean)
        outcome, linear = TimeToEvent.of(rows).during(0, max(about.horizons)), log_odds(x, old)
        slope = _line(linear, outcome, design).coefficient(1)
        causes.append(_scaled(old, slope, linear, outcome, about))
        updates.append({"cause": name} | slope.columns("slope"))
    fields = causes[0].model_dump(include={"mean", "covariance"})
    return fields | {"follow_up": saved_follow_up(about.follow_up, causes)}, updates


def _scaled(
    old: Floats, slope: Estimate, linear: Floats, outcome: TimeToEvent, about: Description
) -> Cause:
    baseline = estimate_baseline(
        outcome, linear[:, None], slope.estimate * linear, about.horizons, about.smallest_cell
    )
    # The coefficients can move only together, so the gradient in the slope is all that is needed.
    gradient = np.array(baseline.gradient) * old / (old @ old)
    return Cause(
        mean=(slope.estimate * old).tolist(),
        covariance=(slope.standard_error**2 * np.outer(old, old)).tolist(),
        baseline=baseline.model_copy(update={"gradient": gradient.tolist()}),
    )


def _line(
    linear: Floats, outcome: Likelihood, design: Design, offset: Floats | float = 0.0
) -> Regression:
    fit = Regression.fit(
        with_intercept(linear), outcome, centred_prior(1, FLAT_SCALE), design, offset
    )
    if np.isnan(fit.coefficient(1).estimate) or not np.ptp(linear):
        raise StudyError(
            "a new slope cannot be estimated, since the model gives these people the same risk or "
            "separates their outcomes completely"
        )
    return fit
