"""Measures of risks by a horizon, against R, slow definitions and the truth of a simulation."""

import numpy as np
import pandas as pd
import pytest
from censored_people import HORIZON, followed, measured
from scipy.special import expit, stdtrit

from rheumrisk.estimation.survey import Design
from rheumrisk.evaluation.sample_size import required_sample_with_follow_up
from rheumrisk.outcomes.time_to_event import ENTRY, STATUS, TIME
from rheumrisk.outcomes.types import risk_outcome_of

# Estimates and standard errors from tests/reference/validation.R, which has each call.
FROM_R = {
    "concordance": (
        {"step": 0.25},
        {
            "c_index": (0.738486, 0.019675),
            "uno_c": (0.742444, 0.018918),
            "c_index_overall": (0.734923, 0.018010),
        },
    ),
    "weights, clusters and delayed entry": (
        {"step": 0.25, "delayed": True},
        {
            "c_index": (0.764108, 0.024939),
            "slope": (1.382210, 0.163077),
            "observed": (0.264273, None),
        },
    ),
    "Score": (
        {"competing": True},
        {
            "auc": (0.723649, 0.025884),
            "brier": (0.165001, 0.009222),
            "scaled_brier": (0.113126, None),
        },
    ),
}


@pytest.mark.parametrize(("arguments", "expected"), FROM_R.values(), ids=FROM_R)
def test_measures_and_their_errors_are_those_of_r(arguments, expected):
    people, weighted = followed(600, **arguments), "delayed" in arguments
    row = measured(people, weighted)
    units = people.cluster.nunique() if weighted else len(people)
    for name, (value, error) in expected.items():
        assert row[name] == pytest.approx(value, abs=1e-6), name
        if error:
            found = (row[f"{name}_high"] - row[name]) / stdtrit(units - 1, 0.975)
            assert found == pytest.approx(error, rel=0.005), name


def test_pseudo_observations_give_the_slope_of_geese_and_the_curve_of_loess():
    """R's are from the jackknife, and these from its derivative."""
    row = measured(followed(600, competing=True))
    assert row.slope == pytest.approx(0.992471, abs=5e-4)
    assert (row.slope_high - row.slope) / 1.964 == pytest.approx(0.141306, rel=0.005)
    assert row.ici == pytest.approx(0.036880, abs=2e-4)


def test_harrells_c_counts_every_pair_as_its_definition_says():
    people = followed(200, competing=True, delayed=True, step=0.5)
    people["log_odds"] = people.log_odds.round(1)
    time, status, entry = (people[name].to_numpy() for name in (TIME, STATUS, ENTRY))
    at, score, weight = time[:, None], people.log_odds.to_numpy(), people.weight.to_numpy()
    outlasts = (entry < at) & ((time > at) | ((time == at) & (status != 1)) | (status == 2))
    ahead = (np.sign(score[:, None] - score) + 1) / 2
    row = measured(people, weighted=True)
    for name, end in (("c_index", HORIZON), ("c_index_overall", np.inf)):
        pairs = (weight * (status == 1) * (time <= end))[:, None] * weight * outlasts
        assert row[name] == pytest.approx((pairs * ahead).sum() / pairs.sum())


@pytest.mark.parametrize("delayed", [False, True])
def test_errors_follow_from_how_each_estimate_moves_with_a_clusters_weight(delayed):
    people = followed(240, competing=True, delayed=delayed, step=0.25)
    people["cluster"] //= 10
    row, step = measured(people, weighted=True), 1e-6
    nudged = (people.weight * (1 + step * (people.cluster == each)) for each in range(6))
    moves = pd.DataFrame([measured(people.assign(weight=each), True) - row for each in nudged])
    errors = (moves / step).std() * np.sqrt(6)
    names = ["auc", "c_index", "uno_c", "c_index_overall", "intercept", "brier", "scaled_brier"]
    for name in names:
        margin = row[name] - row[f"{name}_low"]
        assert margin == pytest.approx(stdtrit(5, 0.975) * errors[name], rel=1e-3), name


def test_without_censoring_it_is_the_binary_outcome():
    people = followed(500, competing=True, censored=False)
    case = (people[STATUS] == 1) & (people[TIME] <= HORIZON)
    binary = people[["weight", "cluster", "log_odds"]].assign(case=case.astype(int))
    ours, theirs = measured(people, True), measured(binary, True)
    shared = [name for name in theirs.index if not name.startswith(("slope", "intercept_"))]
    assert ours[shared].to_dict() == pytest.approx(theirs[shared].to_dict(), abs=1e-4)
    score, weight, at = people.log_odds.to_numpy(), people.weight.to_numpy(), np.array([0.1, 0.3])
    curves = [risk_outcome_of(each).decision_curve(score, weight, at) for each in (people, binary)]
    pd.testing.assert_frame_equal(*curves)


def by_cycle(people):
    """A survey whose later cycles, each with its own strata, end before the horizon."""
    cycle = people.index % 4
    end = np.array([9.0, 7.0, 4.5, 2.5])[cycle]
    ended = {STATUS: people[STATUS].where(people[TIME] <= end, 0), TIME: people[TIME].clip(0, end)}
    return people.assign(**ended, stratum=people.index % 32, psu=people.index // 32 % 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "design"),
    [({"censored": False}, by_cycle), ({"competing": True, "delayed": True}, pd.DataFrame)],
    ids=["censored by cycle", "competing events and delayed entry"],
)
def test_intervals_cover_the_truth(arguments, design):
    everyone = followed(150_000, 10**6, competing="competing" in arguments, censored=False)
    truth = measured(everyone)[["observed", "auc", "uno_c", "brier", "scaled_brier"]]
    truth = pd.concat([truth, pd.Series({"observed_over_expected": 1, "intercept": 0, "slope": 1})])
    samples = [design(followed(1500, seed, **arguments)) for seed in range(200)]
    rows = pd.DataFrame([measured(each, weighted=True) for each in samples])
    for name, value in truth.items():
        covered = (rows[f"{name}_low"] < value) & (value < rows[f"{name}_high"])
        assert 0.9 <= covered.mean() <= 0.99, name
    covered = []
    for people in samples[:40]:
        outcome, score = risk_outcome_of(people), people.log_odds.to_numpy()
        curve = outcome.smooth_calibration_curve(Design.of(people, True), score)
        covered.append(curve.predicted.between(curve.observed_low, curve.observed_high).mean())
    assert 0.88 <= np.mean(covered) <= 0.99


@pytest.mark.parametrize("competing", [False, True])
def test_curves_find_a_planted_miscalibration(competing):
    people = followed(20_000, competing=competing, delayed=competing)
    outcome, design = risk_outcome_of(people), Design.of(people, weighted=True)
    score = people.log_odds.to_numpy() + 0.7
    for curve in (outcome.calibration_curve, outcome.smooth_calibration_curve):
        found = curve(design, score)
        truth = expit(np.log(found.predicted / (1 - found.predicted)) - 0.7)
        assert np.abs(found.observed - truth).median() < 0.015
    assert outcome.measures(design, score)["intercept"] == pytest.approx(-0.7, abs=0.06)


def test_a_horizon_past_the_follow_up_is_skipped_with_its_reason():
    people = followed(400).assign(horizon=13.0)
    outcome, design = risk_outcome_of(people), Design.of(people, weighted=False)
    score, row = people.log_odds.to_numpy(), measured(people)
    assert outcome.unsupported() == "nobody was followed as far as this horizon"
    assert row[["observed", "auc", "c_index", "slope", "brier", "ici"]].isna().all()
    assert row.c_index_overall == measured(followed(400)).c_index_overall
    assert np.isnan(outcome.discrimination(design, outcome.placements(score)).estimate)
    assert outcome.calibration_curve(design, score).empty
    assert outcome.decision_curve(score).empty
    assert np.isnan(outcome.required_sample(10, score))


def test_follow_up_that_stops_at_the_horizon_supports_it():
    people = followed(400)
    stopped = {STATUS: people[STATUS] * (people[TIME] <= 5), TIME: people[TIME].clip(upper=5)}
    whole, cut = (
        measured(each).filter(regex="^(?!c_index_o)") for each in (people, people.assign(**stopped))
    )
    pd.testing.assert_series_equal(whole, cut)


def test_rileys_example_of_recurrent_thrombosis_needs_5143_people():
    """Riley et al. (2020): 30 parameters, R² 0.051, a rate of 0.065 and 2.07 years of follow-up."""
    assert required_sample_with_follow_up(30, 0.051, 0.065 * 2.07, 2.07, 2) == 5143


def test_risks_that_give_the_order_of_events_exactly_are_measured_without_a_fault():
    people = followed(120, censored=False)
    row = measured(people.assign(log_odds=3 - people[TIME]))
    assert (row.c_index, row.auc) == pytest.approx((1, 1))
