import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from rheumrisk import FAMD, BayesianLogisticRegression, GeneticSelector, InteractionTerms
from rheumrisk.data.simulate import simulate_people


@parametrize_with_checks(
    [
        FAMD(),
        InteractionTerms(order=2),
        GeneticSelector(population=10, generations=2),
        BayesianLogisticRegression(method="laplace", draws=200),
    ]
)
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)


def test_the_papers_method_cross_validates_as_a_pipeline_on_a_frame():
    people = simulate_people(3000, np.random.default_rng(0))
    pipeline = make_pipeline(
        InteractionTerms(order=2),
        FAMD(),
        GeneticSelector(population=30, generations=5, random_state=0),
        BayesianLogisticRegression(random_state=0),
    )
    x, y = (
        people[["age", "bmi", "phq", "smoking", "ethnicity"]],
        people.arthritis_type == "rheumatoid",
    )
    assert cross_val_score(pipeline, x, y, cv=3, scoring="roc_auc").mean() > 0.72


def test_coefficients_and_intervals_are_in_the_columns_own_units(logistic_data):
    x, y, new, _ = logistic_data(6000, 3)
    x, new = x * [1, 100, 0.01] + 50, new[:5] * [1, 100, 0.01] + 50
    model = BayesianLogisticRegression(method="laplace", random_state=0).fit(x, y)
    plain = sm.Logit(y, sm.add_constant(x)).fit(disp=0)
    assert (np.r_[model.intercept_, model.coef_[0]] - plain.params) / plain.bse == pytest.approx(
        0, abs=0.15
    )
    expected = plain.get_prediction(sm.add_constant(new)).conf_int()
    assert model.predict_interval(new) == pytest.approx(expected, abs=0.004)
