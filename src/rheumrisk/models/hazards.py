"""Any model of the relative hazard as a model of risk: a fit and a baseline for each cause."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.estimation.incidence import (
    baseline_hazard,
    cumulative_incidence,
    log_odds_of,
    time_grid,
)
from rheumrisk.models.learner import Learner, Scorer
from rheumrisk.outcomes.time_to_event import TimeToEvent

_ROWS_AT_ONCE = 2**15


def at_horizons(
    learner: Learner, horizons: Sequence[float], competing: Learner | None = None
) -> Learner:
    """A learner whose scorers give the log odds of the event by each horizon, a column for each.

    `learner`'s own scorers give log relative hazards. With no horizons it is returned as it is,
    since a binary outcome's linear predictor is already its log odds. It also fits any competing
    event, unless that has a `competing` learner of its own.
    """
    if not horizons:
        return learner
    times = time_grid(horizons)
    wanted = np.searchsorted(times, horizons)

    def learn(train: pd.DataFrame) -> Scorer:
        causes = TimeToEvent.by_cause(train)
        learners = learner, competing or learner
        scorers = [fit(people) for fit, people in zip(learners, causes, strict=False)]
        baselines = [
            baseline_hazard(TimeToEvent.of(people), scorer(people), times)
            for people, scorer in zip(causes, scorers, strict=True)
        ]

        def log_odds(people: pd.DataFrame) -> Floats:
            linears = np.array([scorer(people) for scorer in scorers])
            blocks = np.array_split(linears, 1 + len(people) // _ROWS_AT_ONCE, axis=1)
            risks = [cumulative_incidence(baselines, list(each))[:, wanted] for each in blocks]
            return log_odds_of(np.vstack(risks))

        return log_odds

    return learn


def with_log_odds(
    people: pd.DataFrame, log_odds: Floats, horizons: Sequence[float]
) -> pd.DataFrame:
    """The people with their `log_odds`: with follow-up, once for each `horizon`."""
    if not horizons:
        return people.assign(log_odds=log_odds)
    return pd.concat(
        people.assign(horizon=float(horizon), log_odds=column)
        for horizon, column in zip(horizons, log_odds.T, strict=True)
    )
