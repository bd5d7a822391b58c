"""What follow-up adds: each group's observed risk, and the effect in each period of time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from rheumrisk.analyses.association.models import ExposureModels, Row
from rheumrisk.estimation.cox import Cox
from rheumrisk.inference.incidence_curves import incidence_curve
from rheumrisk.inference.proportional_hazards import (
    Period,
    period_label,
    periods_of,
    time_trends,
)

# Illness that was already there at the start can change an exposure, and ends in early events.
EARLY_YEARS = 2
UNKNOWN_UNIT = "The unit of time is not known. Give it as follow_up.unit."
TOO_SHORT = "Follow-up is too short: nobody was followed for more than two years."


def incidence_rows(models: ExposureModels, times: pd.DataFrame | None) -> Iterator[Row]:
    """Unadjusted curves, of the people who were observed in each group of the exposure."""
    outcome, design = models.sample.outcome, models.sample.weighted_design
    if times is None or not isinstance(outcome, Cox):
        return
    position = models.exposure.positions.encode(models.observed)
    for index, name in enumerate(models.exposure.groups):
        if (rows := position == index).any():
            curve = incidence_curve(outcome[rows], design[rows], times)
            yield from ({"level": name} | row for row in curve.to_dict("records"))


def rows_over_time(models: ExposureModels) -> Iterator[Row]:
    outcome, follow_up = models.sample.outcome, models.follow_up
    if not (follow_up and isinstance(outcome, Cox)):
        return
    start = EARLY_YEARS * (follow_up.units_in_a_year or np.inf)
    reason = UNKNOWN_UNIT if np.isinf(start) else TOO_SHORT * bool(outcome.time.max() <= start)
    yield from (
        {"check": "after_two_years"} | row for row in _rows(models, (start, np.inf), reason)
    )
    for period in periods_of(outcome):
        keys = {"check": "period", "level": period_label(period, follow_up)}
        yield from (keys | row for row in _rows(models, period))
    columns = range(1, 1 + len(models.exposure.along_line[0].weights))
    trends = models.estimator.fit(
        models.exposure.line,
        models.adjusters(models.main_set),
        summary=partial(time_trends, terms=[columns]),
    )
    yield {"check": "period"} | models.test_row("proportional_hazards", trends, range(len(columns)))


def _rows(models: ExposureModels, period: Period, reason: str = "") -> Iterator[Row]:
    """The main model, with all of its coefficients fitted to this period alone."""
    if not reason:
        models = models.on(models.sample.during(period))
    effects = models.fit(models.exposure.line, models.main_set)
    for comparison in models.exposure.along_line:
        row = models.effect_row(replace(effects, reason=reason or effects.reason), comparison)
        yield row | ({"n": np.nan, "cases": np.nan} if reason else {})
