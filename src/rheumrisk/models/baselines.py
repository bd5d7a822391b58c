"""The models that the Bayesian ones are compared with.

Each takes training and validation rows, settles what it tunes, and gives a learner to fit anywhere.
Their gaps are estimated as the Bayesian models' are, and they choose among all the indicators.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from rheumrisk.arrays import Floats
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.linear_predictor import log_odds
from rheumrisk.features.basis import Basis, terms_basis
from rheumrisk.models.elastic_net import fit_elastic_net
from rheumrisk.models.forest import Forest
from rheumrisk.models.indicators import missing_together
from rheumrisk.models.learner import Learner, Scorer, Task
from rheumrisk.models.linear import fit_linear
from rheumrisk.outcomes.time_to_event import TimeToEvent
from rheumrisk.outcomes.types import outcome_of

# The trees learn from, and the penalty is tuned on, a random sample of at most this many rows.
MOST_ROWS = 50_000
TREES = 300
PENALTY_STEP, MOST_PENALTIES, PATIENCE = 0.6, 20, 2
BOOSTING = {"learning_rate": 0.05, "max_depth": 3, "l2_regularization": 5, "max_features": 0.5}
# A penalised Cox fit alternates with its baseline hazard until no log hazard ratio moves this far.
SETTLED, MOST_BASELINES = 0.02, 10


def penalised(
    l1_ratio: float, task: Task, train: pd.DataFrame, validation: pd.DataFrame
) -> Learner:
    """LASSO or elastic net over all the terms, with the penalty that fits the validation rows best."""
    indicators = missing_together(train, task.variables)

    def terms(people: pd.DataFrame) -> tuple[Basis, Floats, Likelihood]:
        basis = terms_basis(people, task.variables, task.order, task.among, True, indicators)
        return basis, basis.transform(people, np.float32), outcome_of(people)

    train, validation = _capped(task, train), _capped(task, validation)
    basis, x, y = terms(train)
    held, held_y = basis.transform(validation, np.float32), outcome_of(validation)
    residuals = y.residuals_and_information(np.zeros(len(y)))[0].astype(np.float32)
    steepest = float(np.abs((residuals - residuals.mean()) @ x).max())
    strongest = max(steepest / len(y) / l1_ratio, 1e-6)
    path: list[tuple[Any, float, Floats]] = []
    for step in range(MOST_PENALTIES):
        penalty = strongest * PENALTY_STEP**step
        found = _fit_penalised(x, y, penalty, l1_ratio, path[-1][2] if path else None)
        path.append((held_y.log_likelihood(log_odds(held, found), 1.0), penalty, found))
        if step - np.argmax([each[0] for each in path]) >= PATIENCE:
            break
    _, best, start = max(path, key=lambda each: each[0])

    def learn(people: pd.DataFrame) -> Scorer:
        basis, x, y = terms(people)
        # The noise in a mean gradient, which the penalty must outweigh, falls as the root of n.
        found = _fit_penalised(x, y, best * math.sqrt(len(train) / len(people)), l1_ratio, start)
        return lambda new: log_odds(basis.transform(new, np.float32), found).astype(float)

    return learn


def _fit_penalised(
    x: Floats, y: Any, penalty: float, l1_ratio: float, start: Floats | None
) -> Floats:
    if not isinstance(y, Cox):
        return fit_elastic_net(x, "binomial", y.y, penalty, l1_ratio, start)
    found = np.zeros(x.shape[1] + 1, np.float32) if start is None else start
    for _ in range(MOST_BASELINES):
        before = np.append(0, found[1:]).astype(np.float32)
        offset = np.log(_exposure(y, log_odds(x, before))).astype(np.float32)
        found = fit_elastic_net(x, "poisson", y.happened, penalty, l1_ratio, before, offset)
        if np.abs(found - before)[1:].max() < SETTLED:
            break
    return found


def random_forest(task: Task, train: pd.DataFrame, validation: pd.DataFrame) -> Learner:
    """Untuned. Its leaves grow with the data, since they estimate a risk and not a class."""

    def learn(people: pd.DataFrame) -> Scorer:
        people = _capped(task, people)
        basis = _first_order(task, people)
        leaf = int(np.clip(np.sqrt(len(people)) / 8, 3, 30))
        x, case = _for_trees(basis, people), people.case.to_numpy(dtype=bool, copy=True)
        forest = Forest.grow(x, case, TREES, leaf, sample=0.5, seed=task.seed)
        return lambda new: logit(forest.risk(_for_trees(basis, new)).clip(1e-3, 1 - 1e-3))

    return learn


def boosting(task: Task, train: pd.DataFrame, validation: pd.DataFrame) -> Learner:
    """Small trees, as many as fit the validation rows best."""
    follow_up = isinstance(outcome_of(train), Cox)

    def booster(**settings: Any) -> Any:
        settings |= BOOSTING | {"random_state": task.seed}
        if follow_up:
            return HistGradientBoostingRegressor(loss="poisson", **settings)
        return HistGradientBoostingClassifier(**settings)

    train = _capped(task, train)
    basis = _first_order(task, train)
    rows_of = _for_boosting(basis, train, task.prior_scale)
    x, y, weight = rows_of(_capped(task, validation))
    trial = booster(max_iter=1000, early_stopping=True, n_iter_no_change=30)
    trial.fit(*rows_of(train), X_val=x, y_val=y, sample_weight_val=weight)
    rounds = max(1, int(trial.validation_score_.argmax()))

    def learn(people: pd.DataFrame) -> Scorer:
        people = _capped(task, people)
        basis = _first_order(task, people)
        model = booster(max_iter=rounds, early_stopping=False)
        model.fit(*_for_boosting(basis, people, task.prior_scale)(people))
        if follow_up:
            return lambda new: np.log(model.predict(_for_trees(basis, new)))
        return lambda new: model.decision_function(_for_trees(basis, new))

    return learn


def _first_order(task: Task, people: pd.DataFrame) -> Basis:
    indicators = missing_together(people, task.variables)
    return terms_basis(people, task.variables, estimate_gaps=True, indicators=indicators)


def _for_trees(basis: Basis, people: pd.DataFrame) -> Floats:
    return np.hstack([basis.encode(people), basis.gaps(people)])


def _for_boosting(
    basis: Basis, train: pd.DataFrame, prior_scale: float
) -> Callable[[pd.DataFrame], tuple[Floats, Floats, Floats | None]]:
    """From people to their columns, response and weights.

    With follow-up the response is a rate, on the clock of a first-order Cox model's baseline hazard.
    """
    if not isinstance(outcome_of(train), Cox):
        return lambda people: (_for_trees(basis, people), people.case.to_numpy(), None)
    first_order = fit_linear(basis, train, prior_scale)

    def as_rates(people: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
        outcome = TimeToEvent.of(people)
        # One extreme value in a row that the fit has not seen must not stop the clock for all.
        exposure = _exposure(outcome, first_order.log_odds(people).clip(-8, 8))
        return _for_trees(basis, people), outcome.happened / exposure, exposure

    return as_rates


def _exposure(outcome: Cox, linear: Floats) -> Floats:
    """Each row's baseline cumulative hazard, given which Cox's model is a Poisson regression."""
    partial = outcome.partial(linear)
    baseline = partial.expected_events() / partial.relative / np.exp(partial.centre)
    # Someone who left before the first event has none.
    return baseline.clip(min=1e-12)


def _capped(task: Task, people: pd.DataFrame) -> pd.DataFrame:
    if len(people) <= MOST_ROWS:
        return people
    strata = people.groupby(outcome_of(people).strata)
    return strata.sample(frac=MOST_ROWS / len(people), random_state=task.seed)
