"""The compared models with follow-up, against known hazards."""

import numpy as np
import pandas as pd
import pytest
from known_hazards import ABOUT, HORIZONS, cohort, true_risk
from scipy.special import expit

from rheumrisk.analyses.prediction.comparison import compare, predict_with, recommended_in
from rheumrisk.estimation.linear_predictor import log_odds
from rheumrisk.models.baselines import _fit_penalised
from rheumrisk.models.registry import listable_models
from rheumrisk.outcomes.time_to_event import STATUS, TIME, TimeToEvent

MODELS = listable_models("time_to_event")


def predictions_for(rows, models=MODELS):
    return predict_with(models, rows, ABOUT, 1, None, 2.5, 0, "folds/1/")


@pytest.mark.parametrize(("competing", "delayed"), [(False, False), (True, False), (True, True)])
def test_every_model_recovers_the_true_risks(competing, delayed):
    rows = cohort(8000, competing, delayed)
    found = predictions_for(rows)
    assert set(found.model) == set(MODELS) >= {"first_order", "spline", "lasso", "boosting"}
    for (model, horizon), own in found.groupby(["model", "horizon"]):
        truth = true_risk(rows.set_index("id").loc[own.id], horizon, competing)
        risk = expit(own.log_odds.to_numpy())
        assert risk.mean() == pytest.approx(truth.mean(), rel=0.08), model
        error = np.abs(risk - truth).mean() / truth.mean()
        assert error < (0.17 if model == "boosting" else 0.1), model


def test_the_penalised_fit_meets_the_conditions_of_the_cox_lasso():
    rows, penalty = cohort(3000, competing=False), 0.03
    noise = np.random.default_rng(1).normal(size=(len(rows), 3))
    x = np.column_stack([(rows.age - 60) / 10, rows.marker, noise]).astype(np.float32)
    y = TimeToEvent.of(rows)
    found = _fit_penalised(x, y, penalty, 1.0, None)
    gradient = y.derivatives(x, log_odds(x, found), 1.0)[0] / len(y)
    assert gradient[:2] == pytest.approx([penalty] * 2, abs=0.003)
    assert not found[3:].any()


def test_no_model_sees_its_test_rows_follow_up():
    rows = cohort(600, competing=True)
    altered = rows.copy()
    altered.loc[rows.split == "test", [STATUS, TIME]] = 1, 0.1
    first, second = predictions_for(rows), predictions_for(altered)
    assert first.log_odds.tolist() == pytest.approx(second.log_odds.tolist(), abs=1e-5)


def test_a_competing_event_that_one_person_has_stops_no_model():
    rows = cohort(400, competing=False)
    rows.loc[2, STATUS] = 2
    assert np.isfinite(predictions_for(rows).log_odds).all()


def test_one_model_is_recommended_for_all_horizons_even_if_one_cannot_be_judged():
    rows = cohort(2000, competing=True).assign(sample="cross_validation")
    scores = {"first_order": rows.smoker, "spline": rows.marker + rows.age / 10}
    found = compare(
        pd.concat(
            rows.assign(model=name, horizon=horizon, log_odds=score)
            for name, score in scores.items()
            for horizon in [*HORIZONS, 50.0]
        )
    )
    assert recommended_in(found) == "spline"
    assert found.horizon[found.recommended].tolist() == [*HORIZONS, 50]
    assert found.auc.isna().tolist() == (found.horizon == 50).tolist()
