"""Priors from the literature, on SIMULATED studies of 46 people and on public data."""

import numpy as np
import pandas as pd
import pytest
from running import ROOT
from scipy.special import expit

from rheumrisk import load_model, predict_table
from rheumrisk.analyses.priors import fitting
from rheumrisk.analyses.priors.example import EFFECTS, simulate_lupus
from rheumrisk.analyses.priors.leave_one_out import leave_one_out, leave_pair_out_auc
from rheumrisk.analyses.priors.settings import PublishedPrior
from rheumrisk.analyses.priors.tables import study_priors
from rheumrisk.analyses.published.predictions import apply_published
from rheumrisk.analyses.published.validation import validate_published
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.logistic import Bernoulli, risk_from
from rheumrisk.estimation.priors import Prior
from rheumrisk.features.basis import terms_basis
from rheumrisk.features.encoding import infer_variables
from rheumrisk.models.posterior import sample_posterior
from rheumrisk.models.sampler import Sampler
from rheumrisk.variables import Description

QUICK = Sampler(method="laplace", chains=2, draws=1000)
PUBLISHED = {
    "dose": PublishedPrior(odds_ratio=1.05, interval=(1.02, 1.07)),
    "tobacco": PublishedPrior(odds_ratio=1.64, interval=(1.01, 2.65)),
}


def problem(people, published, names=tuple(EFFECTS)):
    basis = terms_basis(people, infer_variables(people[list(names)]))
    prior = fitting.informative_prior(basis, fitting.by_position(basis, published), 2.5)
    return basis, basis.transform(people), prior


def per_unit(people, published):
    """Draws of the log odds ratios for one unit of dose and of tobacco."""
    basis, x, prior = problem(people, published)
    return (
        sample_posterior(x, Bernoulli(people.case), prior, QUICK, 0).draws[:, 1:] / basis.scale
    )[:, :2]


def studies(count, effects=EFFECTS):
    return [simulate_lupus(np.random.default_rng(seed), effects) for seed in range(count)]


def test_a_printed_interval_becomes_a_normal_prior():
    assert PUBLISHED["tobacco"].normal == pytest.approx(
        (np.log(1.64), np.log(2.65 / 1.01) / 3.92), rel=1e-4
    )
    assert PublishedPrior(mean=0.5, sd=0.2, per=10).normal == pytest.approx((0.05, 0.02))
    with pytest.raises(ValueError, match="inside its interval"):
        PublishedPrior(odds_ratio=3, interval=(1, 2))


def test_correct_priors_lower_the_error():
    truth = [EFFECTS["dose"], EFFECTS["tobacco"]]
    errors = [
        [per_unit(people, given).mean(axis=0) - truth for people in studies(20)]
        for given in ({}, PUBLISHED)
    ]
    vague, informative = np.sqrt(np.square(errors).mean(axis=1))
    assert (informative < vague / 3).all()


def test_intervals_cover_a_truth_drawn_from_the_prior():
    random, covered = np.random.default_rng(0), []
    for _ in range(150):
        truth = {name: random.normal(*prior.normal) for name, prior in PUBLISHED.items()}
        low, high = np.quantile(
            per_unit(simulate_lupus(random, truth), PUBLISHED), [0.025, 0.975], axis=0
        )
        covered.append((low < list(truth.values())) & (list(truth.values()) < high))
    print("coverage", np.mean(covered, axis=0))
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)


def test_a_dose_prior_of_the_wrong_sign_is_flagged_and_the_right_one_is_not():
    flags = []
    for people in studies(100):
        (_, x, vague), prior = problem(people, {}), problem(people, PUBLISHED)[2]
        case = people.case.to_numpy(bool)
        draws = sample_posterior(x, Bernoulli(case), vague, QUICK, 0).draws
        priors = Prior(-prior.mean, prior.sd), prior
        flags.append([fitting.conflict(x, case, draws, each, 1, 0)["conflict"] for each in priors])
    wrong, right = np.mean(flags, axis=0)
    print("flagged", wrong, right)
    assert wrong >= 0.8
    assert right <= 0.1


def test_noise_gives_a_leave_pair_out_auc_of_a_half():
    areas = []
    for people in studies(300, {"dose": 0.0}):
        _, x, prior = problem(people, {})
        areas.append(
            leave_pair_out_auc(with_intercept(x), people.case.to_numpy(bool), prior, 0).estimate
        )
    print("noise", np.mean(areas), np.std(areas) / np.sqrt(300))
    assert np.mean(areas) == pytest.approx(0.5, abs=0.03)


def test_changing_a_unit_with_its_prior_changes_no_prediction():
    (people,) = studies(1)
    in_grams = PUBLISHED | {"dose": PUBLISHED["dose"].model_copy(update={"per": 0.001})}
    risks = []
    for rows, given in ((people, PUBLISHED), (people.assign(dose=people.dose / 1000), in_grams)):
        _, x, prior = problem(rows, given)
        risks.append(
            risk_from(
                with_intercept(x)
                @ sample_posterior(x, Bernoulli(rows.case), prior, QUICK, 0).draws.mean(axis=0)
            )
        )
    assert risks[0] == pytest.approx(risks[1], abs=1e-9)


def test_importance_sampling_matches_refits_and_no_threshold_sees_its_row():
    (people,) = studies(1)
    _, x, prior = problem(people, PUBLISHED)

    def left_out(case):
        def refit(rows):
            return sample_posterior(x[rows], Bernoulli(case[rows]), prior, QUICK, 1).draws

        draws = sample_posterior(
            x, Bernoulli(case), prior, QUICK.model_copy(update={"draws": 4000}), 0
        ).draws
        return leave_one_out(with_intercept(x), case, draws, refit), refit

    case = people.case.to_numpy(bool)
    found, refit = left_out(case)
    exact = [
        expit(refit(np.arange(46) != row) @ with_intercept(x)[row]).mean() for row in range(46)
    ]
    assert found.risk == pytest.approx(exact, abs=0.03)
    flipped = left_out(case ^ (np.arange(46) == 3))[0]
    assert flipped.threshold[3] == pytest.approx(found.threshold[3], abs=0.015)


def test_separation_gives_a_finite_answer_that_says_how_little_it_knows(stats):
    people = stats("endometrial").rename(columns={"HG": "case"})
    given = {"EH": PublishedPrior(mean=-2, sd=1)}
    tables = study_priors(
        people,
        infer_variables(people[["NV", "PI", "EH"]]),
        given,
        2.5,
        Sampler(chains=4, draws=500),
        0,
    ).tables
    vague = tables["prior_effects"].query("prior == 'vague' and term == 'NV'").iloc[0]
    assert 1 < vague.odds_ratio_low < vague.odds_ratio_high / 1000 < np.inf
    assert (tables["prior_validation"].auc > 0.8).all()
    assert not tables["prior_checks"].conflict.any()


def test_the_published_equation_predicts_and_is_validated():
    model = load_model(file := ROOT / "config/models/osteonecrosis.json")
    found = predict_table(model, pd.DataFrame({"Dose": [40, 10], "tobacco": ["yes", "no"]}))
    assert found.risk.tolist() == pytest.approx(expit([-3.3 + 0.048 * 40 + 0.562, -3.3 + 0.48]))
    assert found.above_threshold.tolist() == [True, False]
    assert found.risk_low.isna().all()
    people = pd.concat(studies(30), ignore_index=True).assign(exclusion="", external=False)
    about = Description.model_construct(predictors=infer_variables(people[["dose", "tobacco"]]))
    people["id"] = people.index
    predictions = apply_published([file], ["m"], people, about, "cohort", False)["predictions"]
    row = validate_published(predictions, people, "cohort", None)["published"].iloc[0]
    assert row.slope_low < 1 < row.slope_high
