"""The batched fits, against the plain fit of each model and against statsmodels."""

from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from rheumrisk.estimation.logistic import Bernoulli
from rheumrisk.estimation.survey import Design
from rheumrisk.inference.many_effects import ManyEffects
from rheumrisk.outcomes.continuous import ContinuousOutcome

ROWS = 1300
EVERY_COLUMN = np.ones(5, bool)


def simulated(kind, weighted):
    """The last adjuster repeats the first, and the one before it has no cases."""
    random = np.random.default_rng(1)
    adjusters, exposures = random.normal(size=(5, ROWS)), random.standard_t(3, (6, ROWS))
    score = adjusters[0] - 1.5 + 0.4 * exposures[0]
    case = random.random(ROWS) < expit(score)
    adjusters[3], adjusters[4] = ~case & (random.random(ROWS) < 0.05), adjusters[0]
    value = score + random.normal(size=ROWS)
    outcome = Bernoulli(case) if kind == "binary" else ContinuousOutcome(value, 0, 1)
    design = Design(random.lognormal(size=ROWS), np.arange(ROWS) % 30, np.arange(30) // 2)
    exposures[1:][random.random((5, ROWS)) < 0.3] = np.nan
    exposures[2, design.unit < 6] = np.nan
    exposures[3, 0] = 1e5
    return ManyEffects(adjusters, outcome, design if weighted else None), exposures


def numbers(effect):
    found = effect.estimate
    return (
        found.estimate,
        found.standard_error,
        found.df,
        effect.independent_error,
        effect.parameters,
    )


@pytest.mark.parametrize(("kind", "weighted"), list(product(["binary", "continuous"], [0, 1])))
def test_a_batch_gives_each_models_plain_fit(kind, weighted, monkeypatch):
    models, exposures = simulated(kind, weighted)
    subsets = np.array(list(product([False, True], repeat=5)))
    plain = [models.plain_fit(np.nan_to_num(x), ~np.isnan(x), EVERY_COLUMN) for x in exposures]
    plain += [models.plain_fit(exposures[0], np.ones(ROWS, bool), kept) for kept in subsets]

    monkeypatch.setattr(ManyEffects, "at_once", 8)
    alone, fit = [], ManyEffects.plain_fit
    monkeypatch.setattr(ManyEffects, "plain_fit", lambda *each: alone.append(1) or fit(*each))
    together = [*models.of_each(exposures), *models.under_each(exposures[0], subsets)]
    np.testing.assert_allclose(list(map(numbers, together)), list(map(numbers, plain)), rtol=1e-4)
    assert len(alone) <= 2


def test_without_a_design_the_errors_are_those_of_statsmodels():
    models, exposures = simulated("continuous", weighted=False)
    known = ~np.isnan(exposures[1])
    x = sm.add_constant(np.vstack([models.adjusters[:4], exposures[1]]).T)
    theirs = sm.OLS(models.outcome.y[known], x[known]).fit()
    ours = models.of_each(exposures)[1]
    assert [ours.estimate.low, ours.estimate.high] == pytest.approx(theirs.conf_int()[-1], rel=1e-5)
    assert ours.cautious_p == pytest.approx(theirs.pvalues[-1], rel=1e-5)


def test_the_independent_error_is_the_spread_over_repeated_outcomes():
    random = np.random.default_rng(2)
    age, exposure = random.normal(size=(2, 1, 3000))
    design = Design(random.lognormal(0, 0.7, 3000), np.arange(3000) % 8, np.arange(8) // 2)
    outcomes = (Bernoulli(random.random(3000) < expit(age[0] - 1)) for _ in range(150))
    found = [ManyEffects(age, each, design).of_each(exposure)[0] for each in outcomes]
    spread = np.std([each.estimate.estimate for each in found])
    assert np.mean([each.independent_error for each in found]) == pytest.approx(spread, rel=0.15)


def test_an_exposure_that_separates_the_outcome_or_repeats_an_adjuster_has_no_estimate():
    models, _ = simulated("binary", weighted=True)
    found = models.of_each(np.array([models.outcome.y, models.adjusters[1]]))
    assert np.isnan([each.estimate.estimate for each in found]).all()
