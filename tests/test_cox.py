"""Cox's model against R, with ties, weights and delayed entry. tests/reference/cox.R has the calls."""

from dataclasses import replace

import numpy as np
import pytest
from cox_study import tied_survey
from hypothesis import given, settings
from hypothesis import strategies as st

from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.incidence import baseline_hazard, cumulative_incidence, time_grid
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.priors import FLAT_SCALE, centred_prior
from rheumrisk.estimation.regression import Regression
from rheumrisk.estimation.survey import Design
from rheumrisk.inference.proportional_hazards import periods_of, time_trends
from rheumrisk.inference.standardised_incidence import standardised_incidence

PEOPLE = tied_survey()
X = with_intercept(PEOPLE[["a", "b", "c"]].to_numpy())
TIED = Cox(*(PEOPLE[name].to_numpy() for name in ("time", "status", "entry")))
SURVEY = Design.of(PEOPLE, weighted=True)


def fit(outcome=TIED, design=None, x=X):
    return Regression.fit(x, outcome, centred_prior(x.shape[1] - 1, FLAT_SCALE), design)


def with_errors(regression):
    coefficients, covariance = regression.estimates([1, 2, 3])
    return np.concatenate([coefficients, np.sqrt(np.diag(covariance))])


def test_a_fit_and_its_baseline_are_those_of_coxph():
    found = fit()
    in_r = [0.60868507, -0.21747753, -0.05097069, 0.15721099, 0.08234042, 0.07546982]
    assert with_errors(found) == pytest.approx(in_r, abs=1e-6)
    assert found.mode.log_likelihood == pytest.approx(-865.6985, abs=1e-4)
    linear = X[:, 1:] @ found.mode.coefficients[1:]
    baseline = baseline_hazard(TIED, linear, np.array([2.0, 5.0]))
    assert baseline == pytest.approx([0.06349861, 0.17216750], abs=1e-6)


def test_a_design_based_fit_is_that_of_svycoxph():
    in_r = [0.3327909, -0.2828102, -0.1103288, 0.24846953, 0.13878478, 0.08985591]
    assert with_errors(fit(design=SURVEY)) == pytest.approx(in_r, abs=1e-6)


def test_proportional_hazards_are_tested_as_by_cox_zph():
    trends, covariance = time_trends(fit(), [[1], [2, 3]])
    statistics = trends * np.linalg.solve(covariance, trends)
    assert [statistics[0], statistics[1:].sum()] == pytest.approx([0.1434412, 1.3387956], abs=1e-5)


def test_a_period_is_an_episode_of_survsplit():
    in_r = [0.55646137, -0.12811300, -0.05048165]
    assert with_errors(fit(TIED.during(2, 8)))[:3] == pytest.approx(in_r, abs=1e-6)
    events = [TIED.during(*period).effective_size for period in periods_of(TIED)]
    assert len(events) == 3
    assert sum(events) == TIED.effective_size


def test_standardised_risks_with_a_competing_event_are_those_of_ate():
    """R takes a product over the events, where this takes the exponential on a grid."""
    untied = Cox(PEOPLE.untied.to_numpy(), TIED.status, 0 * TIED.entry)
    risks, covariance = standardised_incidence(fit(untied), Design.of(PEOPLE, False), 2, [5, 10])
    assert risks == pytest.approx([0.08716837, 0.14782166, 0.19388802, 0.29144132], rel=0.005)
    errors = [0.01280147, 0.02004177, 0.02160149, 0.02907258]
    assert np.sqrt(np.diag(covariance)) == pytest.approx(errors, rel=0.005)


def test_their_design_based_errors_are_those_of_nudging_each_units_weight():
    def standardised(weight):
        design = replace(SURVEY, weight=weight)
        return standardised_incidence(fit(design=design), design, 2, [5])

    risks, covariance = standardised(SURVEY.weight)
    totals = np.array(
        [
            (standardised(SURVEY.weight * (1 + 1e-4 * (SURVEY.unit == unit)))[0] - risks) / 1e-4
            for unit in np.argsort(SURVEY.strata)
        ]
    ).reshape(10, 3, 2)
    assert np.diag(covariance) == pytest.approx(
        3 * totals.var(axis=1, ddof=1).sum(axis=0), rel=1e-3
    )


def test_cumulative_incidence_has_its_closed_form_under_constant_hazards():
    times, linear = time_grid([3, 10]), np.array([-1.0, 0.0, 2.0])
    own, other = 0.05 * np.exp(linear), 0.1 * np.exp(-linear)
    found = cumulative_incidence([0.05 * times, 0.1 * times], [linear, -linear])
    assert found[:, -1] == pytest.approx(own / (own + other) * -np.expm1(-10 * (own + other)))


def test_a_group_without_events_has_no_estimate_and_spoils_no_other():
    spared = (~TIED.happened & (np.arange(len(X)) < 40)) * 1.0
    found = fit(x=np.column_stack([X, spared])).contrasts(np.eye(5)[1:], 1e-4)[0]
    assert np.isnan(found[-1])
    kept = spared == 0
    assert found[:3] == pytest.approx(with_errors(fit(TIED[kept], x=X[kept]))[:3], abs=1e-4)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 12))
def test_the_likelihood_is_efrons_as_a_textbook_writes_it(seed, rows):
    """With times of zero, heavy ties and weights of zero."""
    random = np.random.default_rng(seed)
    time, status = random.integers(4, size=rows) * 1.0, random.integers(3, size=rows)
    entry, linear = np.floor(time * random.random(rows)), random.normal(size=rows)
    weight, expected = random.integers(3, size=rows) * 0.7, 0.0
    for moment in np.unique(time):
        tied = (time == moment) & (status == 1) & (weight > 0)
        at_risk = (time >= moment) & ((entry < moment) | (entry == 0))
        expected += weight[tied] @ linear[tied]
        for rank in range(tied.sum()):
            remaining = (weight * np.exp(linear)) @ (at_risk - tied * rank / tied.sum())
            expected -= weight[tied].mean() * np.log(remaining)
    assert Cox(time, status, entry).log_likelihood(linear, weight) == pytest.approx(expected)
