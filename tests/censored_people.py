"""SIMULATED people with known hazards, for the tests of validation with follow-up."""

import numpy as np
import pandas as pd
from scipy.special import logit

from rheumrisk.estimation.survey import Design
from rheumrisk.outcomes.time_to_event import ENTRY, STATUS, TIME
from rheumrisk.outcomes.types import risk_outcome_of

HORIZON = 5.0


def true_risk(x, competing, horizon=HORIZON):
    own, other = 0.06 * np.exp(0.8 * x), 0.05 * competing * np.exp(0.3 * x)
    return own / (own + other) * -np.expm1(-horizon * (own + other))


def followed(rows, seed=0, competing=False, delayed=False, step=None, censored=True):
    """`log_odds` are the true ones. Times are multiples of `step`, if there is one."""
    random = np.random.default_rng(seed)
    x = random.normal(size=rows).round(2)
    event = random.exponential(1 / (0.06 * np.exp(0.8 * x)))
    other = random.exponential(1 / (0.05 * np.exp(0.3 * x))) if competing else np.full(rows, np.inf)
    end = random.uniform(1, 12, rows) if censored else np.full(rows, 12.0)
    ends = np.array([end, event, other])
    entry = random.uniform(-2, 4, rows).clip(min=0) * delayed
    time = ends.min(axis=0)
    if step:
        time, entry = np.ceil(time / step) * step, np.floor(entry / step) * step
    people = pd.DataFrame({"x": x, STATUS: ends.argmin(axis=0), TIME: time, ENTRY: entry})
    people = people.assign(
        weight=random.integers(1, 5, rows).astype(float),
        cluster=np.arange(rows) // 4,
        horizon=HORIZON,
        log_odds=logit(true_risk(x, competing)),
    )
    return people[time > entry].reset_index(drop=True)


def measured(people, weighted=False):
    """Clusters count only if `weighted`."""
    design = Design.of(people if weighted else people.drop(columns="cluster"), weighted)
    return pd.Series(risk_outcome_of(people).measures(design, people.log_odds.to_numpy()))
