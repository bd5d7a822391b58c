"""A saved model with follow-up: its risks and intervals, its file, and its calculator."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from browser import calculated, opened
from known_hazards import ABOUT, HORIZONS, VARIABLES, cohort
from scipy.special import expit
from test_calculator import write_calculator
from test_posterior import METHODS, needs_stan
from typer.testing import CliRunner

from rheumrisk import load_model, predict_table
from rheumrisk.cli import app
from rheumrisk.errors import StudyError
from rheumrisk.estimation.priors import centred_prior
from rheumrisk.features.basis import spline_basis, terms_basis
from rheumrisk.models.held_out import linear_learner
from rheumrisk.models.linear import fit_linear
from rheumrisk.models.sampler import Sampler
from rheumrisk.models.saved import SavedModel
from rheumrisk.models.saving import fit_saved_model
from rheumrisk.outcomes.time_to_event import STATUS, TIME
from rheumrisk.variables import Variable

NEW = pd.DataFrame({"age": [45, 60, 80], "marker": [-1, 0, 1.5], "smoker": [0, 1, 1]})
ENDS = ["risk", "risk_low", "risk_high"]


def fit(people, method="laplace", **about):
    basis, about = terms_basis(people, VARIABLES), ABOUT.model_copy(update=about)
    model, _ = fit_saved_model(
        "m", basis, centred_prior(3), people, about, Sampler(method=method, chains=4), 0
    )
    return SavedModel.model_validate_json(model.model_dump_json())


@cache
def imputing_model(competing):
    people = cohort(1200, competing)
    basis = spline_basis(people, VARIABLES)
    about = ABOUT.model_copy(update={"imputes": True, "smallest_cell": 5})
    prior, sampler = fit_linear(basis, people, 2.5).prior, Sampler(method="laplace", chains=4)
    return fit_saved_model("m", basis, prior, people, about, sampler, 0)[0]


def equation(**follow_up):
    fields = imputing_model(False).model_dump(include={"model", "applies_to"})
    basis = {"variables": VARIABLES, "fill": {}, "terms": [[1]], "centre": [0], "scale": [1]}
    at_five = {"unit": "years", "horizons": [5], "times": [5], "baseline": {"hazard": [0.2]}}
    return SavedModel(**fields, basis=basis, mean=[0, 0.5], follow_up=at_five | follow_up)


@pytest.mark.parametrize("method", METHODS)
def test_risks_and_intervals_with_ties_and_delayed_entry_are_those_of_survfit(method):
    people = cohort(3000, competing=False, delayed=True)
    model = fit(people.assign(**{TIME: np.ceil(people[TIME] * 4) / 4}), method)
    # survfit(coxph(Surv(entry, time, status) ~ age + marker + smoker), new, conf.type = "log-log")
    in_r = {
        2: [[0.01320, 0.01036, 0.01681], [0.10092, 0.08579, 0.11855], [0.54748, 0.47385, 0.62434]],
        5: [[0.05125, 0.04223, 0.06214], [0.34375, 0.31206, 0.37769], [0.95669, 0.92649, 0.97708]],
    }
    for horizon, expected in in_r.items():
        found = predict_table(model, NEW, horizon=horizon)
        assert found[ENDS].to_numpy() == pytest.approx(np.array(expected), rel=0.02)
        assert (found.horizon == horizon).all()


@pytest.mark.parametrize(
    ("method", "smallest"), [("laplace", 5), pytest.param("stan", 1, marks=needs_stan)]
)
def test_with_a_competing_event_they_are_those_of_riskregression(method, smallest):
    model = fit(cohort(3000, competing=True), method, smallest_cell=smallest)
    # predict(CSC(Hist(time, status) ~ age + marker + smoker), new, cause = 1, se = TRUE)
    risks = np.array([[0.01221, 0.09895, 0.46688], [0.04666, 0.30104, 0.64339]])
    errors = [[0.001633, 0.007896, 0.03675], [0.005234, 0.016960, 0.03358]]
    assert expit(model.log_odds(NEW)) == pytest.approx(risks.T, rel=0.02)
    for horizon, risk, error in zip(HORIZONS, risks, errors, strict=True):
        found = model.risks(NEW, horizon=horizon)
        assert found.risk.tolist() == pytest.approx(risk, rel=0.02)
        assert ((found.risk_high - found.risk_low) / 3.92).tolist() == pytest.approx(error, rel=0.1)


def test_no_step_of_a_shared_baseline_has_only_a_few_events():
    people = cohort(300, competing=True)
    for cause in fit(people, smallest_cell=5).causes:
        hazard, variance = (
            np.diff(each, prepend=0) for each in (cause.baseline.hazard, cause.baseline.variance)
        )
        # This is how a reader would count a step's events. It can only be too low.
        events = hazard[hazard > 0] ** 2 / variance[hazard > 0]
        assert len(events) > 3
        assert events.min() > 4.5
        assert np.linalg.matrix_rank(cause.baseline.gradient, tol=1e-10) == 2


def test_a_burst_of_early_events_is_not_spread_over_later_times():
    people = cohort(400, competing=False).assign(**{TIME: 6.0, STATUS: np.int8(0)})
    people.loc[people.index[:103], TIME] = [0.1] * 100 + [4.0] * 3
    people.loc[people.index[:103], STATUS] = 1
    risks = fit(people, smallest_cell=5).risks(people, horizon=2).risk
    assert risks.mean() == pytest.approx(100 / 400, abs=5 / 400)


def test_an_early_risk_follows_a_hazard_that_falls_fast():
    people = cohort(4000, competing=False)
    times = np.random.default_rng(0).weibull(0.3, len(people)) * 5
    people = people.assign(**{TIME: times.clip(max=6), STATUS: np.int8(times < 6)})
    model = fit(people, smallest_cell=5)
    for horizon in (0.01, 0.02, 0.05, 0.2):
        found = model.risks(people, horizon=horizon).risk.mean()
        assert found == pytest.approx((times <= horizon).mean(), rel=0.05)
    with pytest.raises(StudyError, match=r"none by 0\.001 years"):
        model.risks(people, horizon=0.001)


def test_a_few_events_are_refused_and_a_few_competing_ones_are_not_saved():
    people = cohort(300, competing=False)
    people.loc[people.index[people[TIME] < 5][:3], STATUS] = 2
    named = ABOUT.follow_up.model_copy(update={"competing": "death"})
    censoring = fit(people, smallest_cell=5, follow_up=named)
    assert censoring.follow_up.competing_cause is None
    assert predict_table(censoring, NEW).note.str.contains("too few competing events").all()
    assert "competing" not in predict_table(fit(people, follow_up=named), NEW).note.sum()
    with pytest.raises(StudyError, match="Fewer than 50 people had the event by 2 years"):
        fit(people, smallest_cell=50)
    with pytest.raises(StudyError, match="Nobody had the event by 2 years"):
        fit(people[people[TIME] > 2])


def test_with_delayed_entry_each_risk_says_when_it_counts_from():
    by_age = ABOUT.follow_up.model_copy(update={"delayed_entry": True, "origin": "birth"})
    model = fit(cohort(300, competing=False, delayed=True), follow_up=by_age)
    assert predict_table(model, NEW).note.str.contains("counts from birth").all()


def test_competing_events_are_not_censored_where_that_would_matter():
    # Half of the 40 have the event. With the first 4 censored, 20 of 36 would.
    times, statuses = [0.5] * 4 + [1.0] * 20 + [6.0] * 16, [2] * 4 + [1] * 20 + [0] * 16
    people = cohort(40, competing=False).assign(**{TIME: times, STATUS: np.int8(statuses)})
    with pytest.raises(StudyError, match=r"multiply the risk by 1\.11"):
        fit(people, smallest_cell=5)


def test_a_rare_competing_event_that_nothing_predicts_takes_away_nobodys_risk():
    noise = [Variable(name=f"z{number}", kind="number") for number in range(17)]
    values = np.random.default_rng(1).normal(size=(17, 600))
    censored = cohort(600, False).assign(**{e.name: x for e, x in zip(noise, values, strict=True)})
    people = censored.copy()
    people.loc[people.index[(people[TIME] < 5) & (people[STATUS] == 0)][:6], STATUS] = 2
    basis, sampler = terms_basis(people, VARIABLES + noise), Sampler(method="laplace", chains=4)
    learner = linear_learner(lambda _: basis, 2.5, HORIZONS)
    saved = fit_saved_model("m", basis, centred_prior(20), people, ABOUT, sampler, 0)[0]
    without = expit(learner(censored)(people))
    for log_odds in (saved.log_odds, learner(people)):
        assert (expit(log_odds(people)) / without).min() > 0.85


@pytest.mark.parametrize("competing", [False, True])
def test_the_interval_for_a_blank_holds_the_risks_that_its_values_would_give(competing):
    model, people = imputing_model(competing), cohort(2000, competing, seed=1)
    whole = predict_table(model, people, horizon=5).risk
    blank = predict_table(model, people.assign(smoker=np.nan), horizon=5)
    assert whole.between(blank.risk_low, blank.risk_high).mean() > 0.95
    assert (whole - blank.risk).abs().mean() > 0.01


def test_the_command_takes_the_first_horizon_or_any_up_to_the_last(tmp_path):
    model = imputing_model(True)
    (tmp_path / "model.json").write_text(model.model_dump_json())
    NEW.to_csv(tmp_path / "new.csv", index=False)
    command = ["predict", *(str(tmp_path / name) for name in ("model.json", "new.csv"))]
    for option, horizon in [([], 2), (["--horizon", "3.3"], 3.3)]:
        done = CliRunner().invoke(app, [*command, *option, "-o", str(tmp_path / "out.csv")])
        assert f"risks by {horizon} years" in done.stderr
        found = pd.read_csv(tmp_path / "out.csv")
        assert list(found) == ["id", *ENDS, "horizon", "note"]
        assert found.risk.tolist() == pytest.approx(model.risks(NEW, horizon=horizon).risk.tolist())
    for horizon, words in [
        (5.01, "up to 5 years, so it has none by 5.01 years"),
        (0, "above zero"),
        (float("nan"), "above zero"),
        ([2, 5], "one number"),
    ]:
        with pytest.raises(StudyError, match=words):
            predict_table(model, NEW, horizon=horizon)
    late = equation(times=[1, 5], baseline={"hazard": [0, 0.2]}, interpolates=True)
    with pytest.raises(StudyError, match="from 5 years on, so it has none by 2 years"):
        predict_table(late, NEW, horizon=2)
    with pytest.raises(StudyError, match="no follow-up"):
        predict_table(model.model_copy(update={"follow_up": None}), NEW, horizon=2)


def test_an_equation_gives_a_risk_only_where_it_has_a_baseline():
    found = predict_table(equation(), NEW)
    assert found.risk.tolist() == pytest.approx(1 - np.exp(-0.2) ** np.exp(0.5 * NEW.marker.values))
    assert found.risk_low.isna().all()
    with pytest.raises(StudyError, match="a baseline only at 5 years"):
        predict_table(equation(), NEW, horizon=2)
    other = {"mean": [0, 0], "baseline": {"hazard": [0.3]}}
    risk = predict_table(equation(competing_cause=other), NEW).risk[1]
    assert risk == pytest.approx(0.2 / 0.5 * (1 - np.exp(-0.5)))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"times": [5, 2]}, "rising order"),
        ({"horizons": [3]}, "one of its times"),
        ({"times": [2, 5], "baseline": {"hazard": [0.9, 0.8]}}, "less than the one before"),
        ({"baseline": {"hazard": [0.1, 0.2]}}, "each of its 1 times"),
        ({"baseline": {"hazard": [0.0]}}, "above zero"),
        ({"competing_cause": {"mean": [0], "baseline": {"hazard": [1]}}}, "a mean of 2"),
    ],
)
def test_a_file_whose_parts_do_not_fit_is_refused(tmp_path, change, words):
    record = equation().model_dump(mode="json")
    record["follow_up"] |= change
    (tmp_path / "model.json").write_text(json.dumps(record))
    with pytest.raises(StudyError, match=words):
        load_model(tmp_path / "model.json")


def shown_at(page, selector, key):
    rows = page.locator(selector).evaluate_all("all => all.map(each => ({...each.dataset}))")
    return {float(row[key]): [float(row[end]) for end in ("risk", "low", "high")] for row in rows}


def test_the_calculator_gives_each_horizon_and_the_curve_as_predict_does(tmp_path):
    path = write_calculator(equation(), tmp_path / "page.html")
    with opened(path) as page:
        assert calculated(page, {"age": 1, "marker": 0, "smoker": 0})[0] == pytest.approx(
            1 - np.exp(-0.2)
        )
        assert "No interval, since the model does not say" in page.inner_text("#risk")
        assert not page.is_visible("#curve")
        for competing in (False, True):
            write_calculator(model := imputing_model(competing), path)
            page.reload()
            for smoker in (1, ""):
                person = {"age": 71, "marker": 0.5, "smoker": smoker}
                calculated(page, person)
                horizons = shown_at(page, "#risk [data-horizon]", "horizon")
                table = shown_at(page, "#curve tbody tr", "time")
                assert (list(horizons), list(table)) == (HORIZONS, [1, 2, 3, 4, 5])
                for time, found in [*horizons.items(), *table.items()]:
                    expected = predict_table(model, pd.DataFrame([person]), horizon=time)
                    assert found == pytest.approx(expected.loc[0, ENDS].tolist(), abs=1e-9)
        picture = page.get_by_role("img", name=f"reaches {table[5][0]:.1%} by 5 years")
        assert {"Risk (%)", "Time (years)"} <= set(picture.locator("text").all_text_contents())
        heights = picture.locator("circle").evaluate_all(
            "all => all.map(each => each.cy.baseVal.value)"
        )
        floor = float(picture.locator(".grid").first.get_attribute("y1"))
        assert (floor - heights[0]) / (floor - heights[1]) == pytest.approx(
            table[2][0] / table[5][0]
        )
        page.click("#curve summary")
        assert not Axe().run(page).response["violations"]
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.get_by_role("button", name="Clear").click()
        assert not page.is_visible("#curve")
