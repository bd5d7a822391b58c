import tempfile
from pathlib import Path

import numpy as np
import pytest

from rheumrisk.errors import StudyError
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.logistic import Bernoulli, fit_logistic
from rheumrisk.estimation.newton import fit_mode
from rheumrisk.estimation.priors import Prior, centred_prior
from rheumrisk.models import posterior
from rheumrisk.models.bends import find_bends
from rheumrisk.models.log_posterior import log_posterior_of
from rheumrisk.models.posterior import sample_posterior
from rheumrisk.models.sampler import Sampler, has_stan
from rheumrisk.models.stan_data import stan_data
from rheumrisk.search import ModeFitness

needs_stan = pytest.mark.skipif(not has_stan(), reason="PyStan has no build for this machine")
METHODS = [pytest.param("stan", marks=needs_stan), "laplace"]


def test_the_mode_matches_glm(stats, reference):
    births, expected = stats("birthwt"), reference["birthwt"]["old"]
    x = np.column_stack([births.age, births.lwt, births.race == 2, births.race == 3])
    mode = fit_logistic(with_intercept(x), births.low, centred_prior(4, 1e8))
    assert mode.coefficients == pytest.approx(list(expected["coef"].values()), rel=1e-7)
    assert np.diag(mode.covariance) ** 0.5 == pytest.approx(list(expected["se"].values()), rel=1e-4)
    assert mode.log_likelihood == pytest.approx(expected["loglik"])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("data", "fit", "outcome"),
    [
        ("birthwt", "bayes_vague", "low"),
        ("birthwt", "bayes_informative", "low"),
        ("endometrial", "bayes", "HG"),
    ],
)
def test_posteriors_match_mcmcpack(stats, reference, method, data, fit, outcome):
    rows, expected = stats(data), reference[data][fit]
    prior = Prior(np.array(expected["prior_mean"]), np.array(expected["prior_sd"]))
    x = rows[expected["terms"][1:]].to_numpy(dtype=float)
    draws = sample_posterior(
        x, Bernoulli(rows[outcome]), prior, Sampler(method=method, draws=1000), 1
    ).draws
    assert (draws.mean(axis=0) - expected["mean"]) / expected["sd"] == pytest.approx(0, abs=0.06)
    assert draws.std(axis=0) == pytest.approx(expected["sd"], rel=0.05)


@needs_stan
def test_laplace_agrees_with_stan_on_many_skewed_columns(logistic_data):
    x, y, _, _ = logistic_data(2400, 25, tails=3, strength=0.15, intercept=-2.7)
    stan, laplace = (
        sample_posterior(x, Bernoulli(y), centred_prior(25), Sampler(method=method), 1).draws
        for method in ("stan", "laplace")
    )
    ends = np.quantile(laplace, [0.05, 0.95], axis=0) - np.quantile(stan, [0.05, 0.95], axis=0)
    assert (laplace.mean(axis=0) - stan.mean(axis=0)) / stan.std(axis=0) == pytest.approx(
        0, abs=0.12
    )
    assert ends / stan.std(axis=0) == pytest.approx(0, abs=0.25)


@needs_stan
def test_a_seed_fixes_each_chain_whatever_the_cores_and_nothing_is_left(logistic_data, monkeypatch):
    from rheumrisk.models import stan

    x, y, _, _ = logistic_data(300, 3)
    problem = with_intercept(x), Bernoulli(y), centred_prior(3)

    def chains(count, cores):
        settings = {"chains": count, "draws": 50, "effort": 0, "seed": 7, "cores": cores}
        return stan.sample(*problem, fit_mode(*problem), **settings)[0]

    # Only if the chains are told apart rightly is the first of three the same as one alone.
    assert (chains(3, cores=2)[0] == chains(1, cores=1)[0]).all()
    with tempfile.TemporaryDirectory() as scratch:
        monkeypatch.setattr(tempfile, "tempdir", scratch)
        chains(2, cores=1)
        assert not list(Path(scratch).iterdir())
    assert not list(stan._folder().glob("fits/*"))


@needs_stan
def test_too_few_draws_are_sampled_again(logistic_data):
    x, y, _, _ = logistic_data(300, 3)
    found = sample_posterior(
        x, Bernoulli(y), centred_prior(3), Sampler(chains=2, draws=100), 1
    ).diagnostics
    assert found.draws > 100
    assert found.rhat < 1.01
    assert found.effective_draws >= 400


@pytest.mark.parametrize("method", METHODS)
def test_a_fit_that_never_converges_is_an_error(logistic_data, monkeypatch, method):
    monkeypatch.setattr(posterior, "FEWEST_EFFECTIVE_DRAWS", 10**6)
    x, y, _, _ = logistic_data(300, 3)
    with pytest.raises(StudyError, match=r"did not converge in . attempts"):
        sample_posterior(
            x, Bernoulli(y), centred_prior(3), Sampler(method=method, chains=2, draws=50), 1
        )


def test_laplace_is_the_default_without_pystan(monkeypatch):
    monkeypatch.setattr("rheumrisk.models.sampler.find_spec", lambda name: None)
    assert Sampler().method == "laplace"
    with pytest.raises(ValueError, match="PyStan is not installed"):
        Sampler(method="stan")


@needs_stan
def test_stan_fitness_is_near_the_mode_and_seeded_by_the_candidate(logistic_data):
    from rheumrisk.search import StanFitness

    data = logistic_data(3000, 5)
    masks = np.array([[1, 1, 1, 0, 1], [0, 1, 1, 1, 1]], dtype=bool)
    scores = StanFitness(*data)(masks)
    assert scores == pytest.approx(ModeFitness(*data)(masks), abs=0.002)
    assert StanFitness(*data)(masks[1:]) == scores[1]


@needs_stan
def test_a_near_miss_keeps_its_draws_and_its_cheap_settings(logistic_data, monkeypatch):
    from rheumrisk.models import stan

    runs, sample = [], stan.sample
    monkeypatch.setattr(stan, "sample", lambda *a, **k: runs.append(sample(*a, **k)) or runs[-1])
    x, y, _, _ = logistic_data(900, 10, tails=30)
    found = sample_posterior(x, Bernoulli(y), centred_prior(10), Sampler(draws=100), 1)
    assert len(runs) > 1
    assert not found.diagnostics.faults
    assert np.array_equal(found.chains[:, :100], runs[0].coefficients)
    assert sum(run.gradients for run in runs) <= 3 * len(found.draws)


def with_rare_levels(rows=4500):
    """Two numbers, and levels of 12 people with no case, one case and two."""
    random = np.random.default_rng(0)
    x = np.column_stack(
        [random.normal(size=(rows, 2)), np.arange(rows)[:, None] // 12 == [0, 1, 2]]
    )
    y = random.logistic(size=rows) < x[:, 0] - 2
    y[:36] = np.isin(np.arange(36), [12, 24, 25])
    return (x - x.mean(axis=0)) / x.std(axis=0), y


@needs_stan
@pytest.mark.parametrize("kind", ["logistic", "weighted", "cox", "delayed entry"])
@pytest.mark.parametrize("small_blocks", [False, True])
def test_stans_density_and_gradient_are_those_of_the_likelihood(kind, small_blocks, monkeypatch):
    from rheumrisk.models import stan, stan_worker

    if small_blocks:
        monkeypatch.setattr("rheumrisk.models.stan_data._BLOCK_VALUES", 50)
        monkeypatch.setattr("rheumrisk.models.stan_data._FEWEST_BLOCK_VALUES", 1)
    (x, case), random = with_rare_levels(), np.random.default_rng(1)
    x, y, prior, weight = with_intercept(x), Bernoulli(case), centred_prior(5), None
    if kind == "weighted":
        weight = random.integers(1, 4, len(x)) * 1.0
    elif kind != "logistic":
        time = random.integers(0, 30, len(x)) * 1.0
        y = Cox(time, case * 1, (kind != "cox") * np.floor(time * random.random(len(x))))
    rows = 1.0 if weight is None else weight
    mode, log_posterior = fit_mode(x, y, prior, rows), log_posterior_of(x, y, prior, weight)
    bends = find_bends(x, log_posterior, mode)
    assert list(bends.columns) == [3, 4, 5]

    def plain(z):
        whitened, log_jacobian = bends.apply(z)
        beta = mode.coefficients + mode.root @ whitened
        return y.log_likelihood(x @ beta, rows) - beta**2 @ prior.precision / 2 + log_jacobian

    stan.compile_program()
    program = stan_worker._load(str(next(stan._folder().glob("*.so"))))
    data, points = stan_data(x, y, prior, mode, bends, weight), random.normal(0, 2, (4, 6))
    points[0, 3:] = 4.5, -4.5, 0
    expected = np.diff([plain(z) for z in points])
    in_stan = [program.log_prob(data, list(z), True) for z in points]
    assert np.diff(in_stan) == pytest.approx(expected, abs=1e-6)
    assert (data["M"] > 10) == (small_blocks and kind != "weighted")
    whitened, log_jacobian = bends.apply(points)
    at_once = log_posterior(mode.coefficients + whitened @ mode.root.T) + log_jacobian
    assert np.diff(at_once) == pytest.approx(expected, abs=1e-7)
    slopes = [(plain(points[1] + h) - plain(points[1] - h)) / 2e-4 for h in 1e-4 * np.eye(6)]
    assert program.log_prob_grad(data, list(points[1]), True) == pytest.approx(slopes, abs=1e-3)


@needs_stan
def test_a_level_with_no_case_needs_no_second_attempt_and_has_its_exact_posterior():
    x, y = with_rare_levels(1500)
    found = sample_posterior(x[:, 2:3], Bernoulli(y), centred_prior(1), Sampler(), 1)
    assert found.diagnostics.attempt == 1
    # By quadrature over the log odds outside the level and inside it.
    outside, inside = np.linspace(-2.2, -1.2, 101)[:, None], np.linspace(-140, 5, 5001)
    step = x[0, 2] - x[-1, 2]
    slope = (inside - outside) / step
    density = y.sum() * outside - 1488 * np.logaddexp(0, outside) - 12 * np.logaddexp(0, inside)
    density -= (slope / 2.5) ** 2 / 2 + ((outside - slope * x[-1, 2]) / 10) ** 2 / 2
    mass = np.exp(density - density.max())
    for share in (0.025, 0.5, 0.975):
        below = mass[slope < np.quantile(found.draws[:, 1], share)].sum() / mass.sum()
        assert below == pytest.approx(share, abs=4 * np.sqrt(share * (1 - share) / 2000))


def test_the_bends_slope_is_the_jacobian():
    x, y = with_rare_levels(1500)
    problem = with_intercept(x), Bernoulli(y), centred_prior(5)
    bends = find_bends(problem[0], log_posterior_of(*problem), fit_mode(*problem))
    z = np.random.default_rng(0).normal(0, 2.5, (200, 6))
    slopes = (bends.apply(z + 1e-6)[0] - bends.apply(z - 1e-6)[0]) / 2e-6
    assert np.ptp(bends.apply(z)[1] - np.log(slopes).sum(axis=1)) < 1e-4
