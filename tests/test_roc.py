import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.stats import norm
from sklearn.metrics import roc_auc_score, roc_curve

from rheumrisk.evaluation import auc, binormal_auc, bootstrap_roc, delong_auc, delong_test, roc
from rheumrisk.evaluation.bootstrap import resamples


def plain_binormal_auc(y, score):
    false_positive, true_positive, _ = roc_curve(y, score, drop_intermediate=False)
    x, z = norm.ppf(true_positive), norm.ppf(1 - false_positive)
    inside = np.isfinite(x) & np.isfinite(z)
    if len(set(x[inside])) < 2:
        return np.nan
    slope, intercept = np.polyfit(x[inside], z[inside], 1)
    return norm.cdf(intercept / np.hypot(1, slope))


@pytest.mark.parametrize("marker", ["s100b", "ndka", "wfns"])
def test_areas_and_delong_interval_match_proc(stats, reference, marker):
    asah, expected = stats("asah"), reference["asah"]["markers"][marker]
    y, score = asah.outcome == "Poor", asah[marker]
    assert auc(y, score) == pytest.approx(expected["auc"], abs=1e-12)
    assert binormal_auc(y, score) == pytest.approx(expected["binormal"]["auc"], abs=1e-10)
    found = delong_auc(y, score)
    assert [found.low, found.high] == pytest.approx(expected["delong_ci95"], abs=1e-10)


def test_paired_delong_test_matches_proc(stats, reference):
    asah = stats("asah")
    for pair in reference["asah"]["paired"]:
        found = delong_test(asah.outcome == "Poor", asah[pair["second"]], asah[pair["first"]])
        assert (found.z, found.p) == pytest.approx((pair["z"], pair["p"]), rel=1e-9)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(-6, 6)), max_size=60))
def test_tied_scores_agree_with_plain_formulas(rows):
    y, score = np.array([(True, 0), (False, 1), *rows]).T
    assert auc(y, score) == pytest.approx(roc_auc_score(y, score))
    assert binormal_auc(y, score) == pytest.approx(plain_binormal_auc(y, score), nan_ok=True)


def test_bootstrap_spreads_as_a_plain_one_does():
    random = np.random.default_rng(1)
    y = np.arange(400) < 80
    score = (random.normal(size=400) + y).round(1)
    found = bootstrap_roc(y, score, 4000, seed=2)
    draws = [np.r_[random.integers(0, 80, 80), random.integers(80, 400, 320)] for _ in range(600)]
    plain = [plain_binormal_auc(y, score[rows]) for rows in draws]
    assert found.binormal_auc.mean() == pytest.approx(np.mean(plain), abs=0.004)
    assert found.binormal_auc.std() == pytest.approx(np.std(plain), rel=0.1)
    assert found.auc.std() == pytest.approx(delong_auc(y, score).standard_error, rel=0.05)
    low, high = found.band()
    curve = roc.sweep_radii(*roc.binormal_line(y, score))[0]
    assert (low[1:-1] < curve[1:-1]).all()
    assert (curve[1:-1] < high[1:-1]).all()


@pytest.mark.parametrize(("cases", "controls", "digits"), [(3, 4, 0), (9, 30, 0), (25, 20, 6)])
def test_each_replicate_is_the_plain_measure_of_its_resample(cases, controls, digits):
    y = np.arange(controls + cases) >= controls
    scores = (np.random.default_rng(0).normal(size=(2, len(y))) + y).round(digits)
    (draws,) = resamples([controls, cases], 40, seed=5)
    together = roc.bootstrap_rocs([(y, score) for score in scores], 40, seed=5)
    for score, found in zip(scores, together, strict=True):
        drawn = np.hstack([np.sort(score[~y])[draws[0]], np.sort(score[y])[draws[1]]])
        assert found.auc == pytest.approx([roc_auc_score(y, each) for each in drawn])
        plain = [plain_binormal_auc(y, each) for each in drawn]
        assert found.binormal_auc == pytest.approx(plain, nan_ok=True)


@pytest.mark.parametrize(("intercept", "slope"), [(1.2, -1.1), (0.1, -0.5), (3, -2)])
def test_sweep_finds_the_curve_at_each_angle(intercept, slope):
    def off_curve(radius, angle):
        return (
            norm.ppf(radius * np.cos(angle)) - intercept - slope * norm.ppf(radius * np.sin(angle))
        )

    angles = roc.SWEEP_ANGLES[1:-2]
    exact = [brentq(off_curve, 1e-9, (1 - 1e-15) / max(np.sin(a), np.cos(a)), a) for a in angles]
    assert roc.sweep_radii(intercept, slope)[0, 1:-2] == pytest.approx(exact, abs=3e-4)


@pytest.mark.parametrize(
    ("y", "score", "cause"),
    [
        ([1, 1], [0, 1], "one class"),
        ([0, 2], [0, 1], "0 and 1"),
        ([0, 1], [0, np.nan], "missing"),
        ([0, 1], [0, 1, 2], "2 rows"),
    ],
)
def test_bad_input_is_named(y, score, cause):
    with pytest.raises(ValueError, match=cause):
        auc(y, score)
