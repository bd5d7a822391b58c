"""Published equations with formulas and baselines: the papers' figures, refusals and recalibration."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import yaml
from censored_people import followed, true_risk
from conftest import shared_folder
from published_models import MCLERNON, competing_study, gbsg_study, write_model
from running import rheumrisk, table
from scipy.special import expit
from studies import clinic, settings_for, write_csv
from validated_study import validated

from rheumrisk.analyses.published import model_names
from rheumrisk.config import parse_study
from rheumrisk.errors import StudyError
from rheumrisk.models.saved import load_model
from rheumrisk.outcomes.time_to_event import ENTRY, STATUS, TIME
from rheumrisk.predict import predict_table

X = {"variables": [{"name": "x", "kind": "number"}], "coefficients": {"x": 0.8}}
BY_FIVE_YEARS = X | {"unit": "years", "baseline_survival": {"5": np.exp(-0.3)}}


def printed(row, digits, *names):
    return [round(row[name], digits) for name in names]


def test_mclernons_figures(tmp_path):
    """The intervals of the ratio and the slope differ: docs/validation.md says why."""
    settings = gbsg_study(shared_folder("cohorts"), tmp_path)
    made = validated(settings)[1]
    row = made["published"].iloc[0]
    assert printed(row, 3, "c_index", "c_index_low", "c_index_high") == [0.652, 0.620, 0.685]
    names = ["uno_c", "observed_over_expected", "slope", "ici"]
    assert printed(row, 3, *names) == [0.635, 1.017, 1.056, 0.030]
    assert round(made["published_decisions"].set_index("threshold").net_benefit[0.23], 3) == 0.362

    # The paper takes the AUC and the Brier score just before the horizon.
    earlier = {"baseline_survival": {"4.99": 0.8038}}
    settings["published"] = write_model(tmp_path, "earlier", MCLERNON | earlier)
    settings["follow_up"]["horizons"] = [4.99 * 365.25]
    row = validated(settings)[1]["published"].iloc[0]
    assert printed(row, 3, "auc", "brier", "scaled_brier") == [0.677, 0.225, 0.101]
    assert [row.auc_low, row.auc_high] == pytest.approx([0.623, 0.732], abs=0.001)


def test_van_gelovens_figures(tmp_path):
    made = validated(competing_study(shared_folder("cohorts"), tmp_path))[1]
    row = made["published"].set_index("sample").loc["external"]
    assert printed(row, 2, "uno_c", "auc", "auc_low", "auc_high") == [0.71, 0.71, 0.66, 0.77]
    assert printed(row, 2, "slope", "slope_low", "slope_high") == [1.22, 0.84, 1.60]
    assert printed(row, 2, "observed_over_expected", "brier", "scaled_brier") == [0.81, 0.09, 0.06]
    benefit = made["published_decisions"].query("sample == 'external' and threshold == 0.2")
    assert round(benefit.net_benefit.item(), 3) == 0.014


def risks(folder, equation, people, **arguments):
    model = load_model(write_model(folder, "m", equation))
    return predict_table(model, pd.DataFrame(people), **arguments).risk.to_numpy()


def test_terms_are_formulas_products_levels_and_splines(tmp_path):
    stage = {"name": "stage", "kind": "factor", "levels": {"1": "1", "2:b": "2:b"}}
    equation = {
        "variables": [stage, *({"name": name, "kind": "number"} for name in ("crp", "age"))],
        "intercept": -2,
        "centre": {"log(crp)": 1},
        "coefficients": {"log(crp)": 0.5, "age >= 60:crp": 0.1, 'stage == "2:b"': 0.3},
        "splines": [{"of": "age", "knots": [30, 50, 60, 80], "coefficients": [0.01, 0.02, -0.05]}],
    }
    crp, age = np.array([2.0, 5, 1]), np.array([25.0, 60, 90])

    def cube(knot):
        return np.maximum(age - knot, 0) ** 3

    curves = [
        (cube(k) - (cube(60) * (80 - k) - cube(80) * (60 - k)) / 20) / 50**2 for k in (30, 50)
    ]
    expected = -2 + 0.5 * (np.log(crp) - 1) + 0.1 * (age >= 60) * crp + [0, 0.3, 0]
    expected += 0.01 * age + 0.02 * curves[0] - 0.05 * curves[1]
    found = risks(tmp_path, equation, {"crp": crp, "age": age, "stage": ["1", "2:b", "1"]})
    assert found == pytest.approx(expit(expected))


def test_a_baseline_survival_gives_the_risk_alone_and_beside_a_competing_cause(tmp_path):
    x = np.array([-1, 0, 2.0])
    assert risks(tmp_path, BY_FIVE_YEARS, {"x": x}) == pytest.approx(true_risk(x, False))
    centred = BY_FIVE_YEARS | {"centre": 0.8}
    assert risks(tmp_path, centred, {"x": x + 1}) == pytest.approx(true_risk(x, False))
    other = {"coefficients": {"x": 0.3}, "baseline_survival": {"5": np.exp(-0.25)}}
    both = BY_FIVE_YEARS | {"competing": other}
    assert risks(tmp_path, both, {"x": x}) == pytest.approx(true_risk(x, True))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"unit": None}, "give the `unit`"),
        ({"intercept": 1}, "either an `intercept`"),
        ({"baseline_survival": {"1": 0.1, "5": 0.3}}, "survival, and not risk"),
        ({"baseline_survival": {"5": 80}}, "less than or equal to 1"),
        ({"coefficients": {"y": 1}}, "'y' is no variable"),
        ({"coefficients": {"ln(x)": 1}}, "the term 'ln.x.'.*natural logarithm"),
        ({"coefficients": {"cut(x, [1])": 1}}, "gives groups"),
        ({"centre": {"z": 1}}, "not among the `coefficients`"),
        ({"splines": [{"of": "x", "knots": [0, 1, 2], "coefficients": [1, 1]}]}, "Give it once"),
        ({"splines": [{"of": "2*x", "knots": [0, 1, 2], "coefficients": [1]}]}, "needs 2 coeff"),
        ({"competing": {"coefficients": {"x": 1}}}, "at the same times"),
    ],
)
def test_an_equation_that_could_mean_two_things_is_refused(tmp_path, changes, words):
    with pytest.raises(StudyError, match=f"m.json is not .*{words}"):
        load_model(write_model(tmp_path, "m", BY_FIVE_YEARS | changes))


def followed_study(folder, equation, rows=400, competing=False, follow_up=None, **changes):
    people = followed(rows, competing=competing, delayed=competing)
    status = np.array(["censored", "event", "other"])[people[STATUS]]
    people = people[["x"]].assign(t=people[TIME], entry=people[ENTRY], status=status)
    own = {"time": "t", "entry": "entry", "unit": "years", "horizons": [5]}
    return {
        "data": {"table": str(write_csv(folder, people))},
        "outcome": "status",
        "cases": ["event"],
        "follow_up": own | {"competing": ["other"] * competing} | (follow_up or {}),
        "predictors": ["x"],
        "models": [],
        "published": write_model(folder, "m", equation),
    } | changes


def test_units_are_converted_and_a_horizon_that_the_model_lacks_is_skipped(tmp_path):
    in_years = validated(followed_study(tmp_path, BY_FIVE_YEARS))[1]["published"].iloc[0]
    monthly = X | {"unit": "months", "baseline_survival": {"60": np.exp(-0.3)}}
    settings = followed_study(tmp_path, monthly, follow_up={"horizons": [3, 5]})
    three, five = (row for _, row in validated(settings)[1]["published"].iterrows())
    assert five.predicted == in_years.predicted
    assert np.isnan(three.auc)
    assert "only at 60 months" in three.skipped


@pytest.mark.parametrize(
    ("equation", "follow_up", "words"),
    [
        (BY_FIVE_YEARS, {"horizons": [4]}, "its own horizons are 5. Add one"),
        (BY_FIVE_YEARS, {"unit": None}, "Give the study's follow_up.unit"),
        (X | {"intercept": -1}, {}, "does not say by when"),
    ],
)
def test_a_model_that_does_not_fit_the_study_is_refused(tmp_path, equation, follow_up, words):
    with pytest.raises(StudyError, match=f"published: m: .*{words}"):
        validated(followed_study(tmp_path, equation, follow_up=follow_up))


def test_each_file_needs_a_name_of_its_own():
    assert model_names(["a/model.json", "b/model.json", "c.json"]) == ["a", "b", "c"]
    with pytest.raises(StudyError, match="List each file once"):
        model_names(["a/m.json", "a/M.json"])
    with pytest.raises(StudyError, match="recalibrate: it updates"):
        parse_study(settings_for("x.csv", recalibrate=True))


@pytest.mark.parametrize("competing", [False, True])
def test_recalibration_recovers_the_true_risks(tmp_path, competing):
    wrong = BY_FIVE_YEARS | {"coefficients": {"x": 1.6}, "centre": -0.7}
    horizons = {"horizons": [2, 5]}
    settings = followed_study(tmp_path, wrong, 6000, competing, horizons, recalibrate=True)
    made = validated(settings)[1]
    updates, truth = made["published_recalibration"], [0.8 / 1.6, 0.3 / 1.6][: 1 + competing]
    # Three standard errors, here and below.
    assert ((updates.slope - truth).abs() < 0.75 * (updates.slope_high - updates.slope_low)).all()
    before, after = (row for _, row in made["published"].query("horizon == 5").iterrows())
    assert max(before.slope_high, before.observed_over_expected_high) < 0.8
    assert after.slope_low < 1 < after.slope_high
    assert after.observed_over_expected_low < 1 < after.observed_over_expected_high
    x = np.array([-1.5, 0, 1.5])
    for horizon in (2, 5):
        found = predict_table(made["models"][0], pd.DataFrame({"x": x}), horizon=horizon)
        errors = (found.risk - true_risk(x, competing, horizon)) / (
            found.risk_high - found.risk_low
        )
        assert errors.abs().max() < 0.75
        assert (found.risk_high / found.risk).between(1.02, 1.25).all()


def test_a_logistic_update_is_the_regression_on_the_old_log_odds_without_each_fold(tmp_path):
    people = clinic()
    equation = {"variables": [{"name": "age", "kind": "number"}], "intercept": -9}
    file = write_model(tmp_path, "m", equation | {"coefficients": {"age": 0.2}}, threshold=0.3)
    changes = {"models": [], "published": file, "recalibrate": True}
    made = validated(settings_for(write_csv(tmp_path, people), **changes))[1]
    y, x = people.ill == "yes", sm.add_constant(-9 + 0.2 * people.age)
    fit = sm.GLM(y, x, sm.families.Binomial()).fit(cov_type="HC0")
    expected = fit.get_prediction(x).summary_frame()
    found = predict_table(made["models"][0], people)
    assert "above_threshold" not in found
    assert found.risk.to_numpy() == pytest.approx(expected["mean"], abs=1e-5)
    assert found.risk_low.to_numpy() == pytest.approx(expected.mean_ci_lower, abs=2e-4)

    held = people.patient.map(made["people"].set_index("id").fold) == 1
    others = sm.Logit(y[~held], x[~held]).fit(disp=False)
    risk = people.patient.map(made["predictions"].query("recalibrated").set_index("id").risk)
    assert risk[held].to_numpy() == pytest.approx(others.predict(x[held]), abs=1e-5)


@pytest.mark.slow
def test_a_recalibrated_model_is_saved_for_predict(tmp_path):
    settings = followed_study(tmp_path, BY_FIVE_YEARS, recalibrate=True, results="out")
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(settings))
    rheumrisk(tmp_path, "run", "study.yaml", "published")
    assert table(tmp_path / "out/tables/published.tsv").recalibrated.tolist() == [False, True]
    rheumrisk(tmp_path, "predict", "out/published/m/model.json", "cohort.csv", "-o", "risks.tsv")
    x = pd.read_csv(tmp_path / "cohort.csv").x
    assert (table(tmp_path / "risks.tsv").risk - true_risk(x, False)).abs().mean() < 0.04


def test_a_term_that_was_typed_twice_is_refused(tmp_path):
    write_model(tmp_path, "m", BY_FIVE_YEARS)
    file = tmp_path / "m.json"
    file.write_text(file.read_text().replace('"x": 0.8', '"x": 0.8, "x": 0.1'))
    with pytest.raises(StudyError, match="the key 'x' twice"):
        load_model(file)


def test_a_level_with_a_label_is_named_as_any_other(tmp_path):
    stage = {"name": "stage", "kind": "factor", "levels": {"I": "Stage I", "II": "Stage II"}}
    for term in ("stage=II", "II"):
        equation = {"variables": [stage], "intercept": -2, "coefficients": {term: 0.7}}
        assert risks(tmp_path, equation, {"stage": ["I", "II"]}) == pytest.approx(expit([-2, -1.3]))


def test_a_threshold_must_say_which_of_several_times_it_is_for(tmp_path):
    equation = BY_FIVE_YEARS | {"baseline_survival": {"1": 0.95, "5": 0.7}}
    with pytest.raises(StudyError, match="could be for any time"):
        load_model(write_model(tmp_path, "m", equation, threshold=0.2))
    model = load_model(write_model(tmp_path, "m", equation | {"horizons": [5]}, threshold=0.2))
    assert predict_table(model, pd.DataFrame({"x": [0]})).above_threshold.item()


def test_another_studys_model_takes_gaps_as_its_own_study_did(tmp_path):
    random = np.random.default_rng(0)
    people = pd.DataFrame(random.normal(size=(600, 4)), columns=list("abcd"))
    lacks = random.random(600) < 0.4
    people["ill"] = np.where(random.random(600) < expit(-2 + people.a + 3 * lacks), "yes", "no")
    data = {"table": str(write_csv(tmp_path, people.assign(b=people.b.mask(lacks))))}
    study = {"data": data, "outcome": "ill", "predictors": list("abcd"), "missing": "impute"}
    model = validated(study | {"models": ["first_order"]})[1]["model"]
    (file := tmp_path / "own.json").write_text(model.model_dump_json())
    made = validated(study | {"models": [], "published": str(file), "recalibrate": True})[1]
    share = (people.ill == "yes").mean()
    assert made["published"].predicted.tolist() == pytest.approx([share, share], abs=0.02)


def test_events_after_the_last_horizon_do_not_count_towards_a_recalibration(tmp_path):
    settings = followed_study(tmp_path, BY_FIVE_YEARS, recalibrate=True)
    people = pd.read_csv(settings["data"]["table"])
    settings["follow_up"]["horizons"] = [
        people.t[people.status == "event"].nsmallest(8).max().item()
    ]
    with pytest.raises(StudyError, match=r"at least 10 events.*by the last horizon"):
        validated(settings)
