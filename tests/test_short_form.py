"""A short form's questions, its points score, and its pages."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import yaml
from browser import opened
from follow_up_study import followed_clinic
from running import ROOT, rheumrisk, table
from scipy.special import expit
from short_forms import QUICK, fitted, form_study
from sklearn.metrics import roc_auc_score
from studies import clinic, settings_for, write_csv

from rheumrisk.analyses.short_form import steps
from rheumrisk.analyses.short_form.bands import Bands, roundest
from rheumrisk.analyses.short_form.questions import count_questions, describe_form
from rheumrisk.analyses.short_form.settings import Choice, optional_gates
from rheumrisk.analyses.short_form.wording import risk_table, scored_answers
from rheumrisk.config import parse_study, read_settings
from rheumrisk.models.sampler import Sampler
from rheumrisk.models.saved import load_model
from rheumrisk.nhanes.catalogue import catalogue
from rheumrisk.predict import predict_table
from rheumrisk.variables import Variable


def saved(made, forms, size):
    laplace = Sampler(method="laplace")
    return steps.save_form(forms, size, made.people, made.about, {}, 2.5, laplace, 0, 1)


def is_answer(text, value):
    """Whether someone who reads this line of a sheet would tick it."""
    if pd.isna(value) or text == "Not known":
        return pd.isna(value) and text == "Not known"
    if isinstance(value, str):
        return text.lower() == value.lower()
    low, *high = map(float, re.findall(r"[\d.]+", text) or [0])
    if text.startswith("Under"):
        return value < low
    return low <= value < (high[0] if high else np.inf)


def test_scoring_by_hand_gives_the_risks_that_were_judged(tmp_path):
    people = clinic(900)
    people.loc[::6, "bmi"], people.loc[::11, "site"] = np.nan, None
    made = form_study(tmp_path, people, [4], missing="impute")
    forms, held = fitted(made, "folds/1/")
    score = forms.of_size(4).score
    sheet = {item.bands.variable.name: scored_answers(item, True) for item in score.items}
    risks = risk_table(score, made.about).set_index("total").risk
    for person, log_odds in zip(
        people.set_index("patient").loc[held.id].to_dict("records"), held["4 points"], strict=True
    ):
        ticked = [
            p for name, own in sheet.items() for text, p in own if is_answer(text, person[name])
        ]
        assert len(ticked) == 4
        total = np.clip(sum(ticked), risks.index.min(), risks.index.max())
        assert risks[total] == pytest.approx(expit(log_odds))
    assert 7 < max(points for own in sheet.values() for _, points in own) <= 10


def planted_points(rows, intercept):
    """Three answers that are worth 1, 2 and 4 points of 0.4 in log odds."""
    random = np.random.default_rng(0)
    people = pd.DataFrame(random.integers(0, 2, (rows, 3)), columns=list("abc"))
    risk = expit(intercept + 0.4 * people @ [1, 2, 4])
    return people.assign(patient=range(rows), ill=(random.random(rows) < risk) * 1)


def test_a_planted_score_is_recovered_with_its_risks(tmp_path):
    people = planted_points(8000, -2)
    made = form_study(tmp_path, people, [3], predictors=list("abc"), short_form={"most_points": 4})
    score = fitted(made)[0].of_size(3).score
    assert [item.points[:2] for item in score.items] == [[0, 1], [0, 2], [0, 4]]
    total = people[list("abc")] @ [1, 2, 4]
    theirs = sm.Logit(people.ill, sm.add_constant(total)).fit(disp=False)
    expected = theirs.predict(sm.add_constant(np.arange(8)))
    assert risk_table(score, made.about).risk.tolist() == pytest.approx(expected, abs=1e-3)


def test_a_case_control_sample_gives_the_populations_risks_or_only_odds(tmp_path):
    people = planted_points(40_000, -5)
    sample = pd.concat([people[people.ill == 1], people[people.ill == 0][:1500]])

    def scored(size, **case_control):
        changes = {"predictors": list("abc"), "case_control": case_control}
        made = form_study(tmp_path, sample, [size], short_form={"most_points": 4}, **changes)
        score = fitted(made)[0].of_size(size).score
        return score, risk_table(score, made.about)

    _, risks = scored(3, prevalence=float(people.ill.mean()))
    whole = sm.Logit(people.ill, sm.add_constant(people[list("abc")] @ [1, 2, 4])).fit(disp=False)
    assert risks.risk.tolist() == pytest.approx(
        whole.predict(sm.add_constant(np.arange(8))), rel=0.1
    )
    score, odds = scored(2, matched_on="a")
    assert [each.bands.variable.name for each in (*score.matched, *score.items)] == ["a", "c"]
    assert "risk" not in odds
    theirs = sm.Logit(sample.ill, sm.add_constant(sample[["a", "c"]])).fit(disp=False).params.c
    assert np.ptp(np.log(odds.relative_odds)) == pytest.approx(theirs, abs=0.01)


def test_with_a_competing_event_the_risks_are_cumulative_incidences(tmp_path):
    random, rows = np.random.default_rng(0), 6000
    marked = random.integers(0, 2, rows)
    times = [
        random.uniform(1, 12, rows),
        random.exponential(10 / 3**marked),
        random.exponential(4, rows),
    ]
    people = pd.DataFrame(
        {"patient": range(rows), "marked": marked, "years": np.min(times, axis=0)}
    )
    people["ill"] = np.array(["censored", "relapse", "death"])[np.argmin(times, axis=0)]
    follow_up = {"time": "years", "horizons": [2, 5], "competing": ["death"]}
    made = form_study(
        tmp_path, people, [1], predictors=["marked"], follow_up=follow_up, cases="relapse"
    )
    risks = risk_table(fitted(made)[0].of_size(1).score, made.about)
    for horizon, own in risks.groupby("horizon"):
        truth = [rate / (rate + 0.25) * -np.expm1(-(rate + 0.25) * horizon) for rate in (0.1, 0.3)]
        assert own.risk.iloc[[0, -1]].tolist() == pytest.approx(truth, abs=0.02)


def test_the_table_gives_the_cohort_and_the_scores_are_judged_on_everyone(tmp_path):
    made = form_study(tmp_path, clinic(900), [1, 2])
    # As in NHANES, older controls with another disease are eligible, but outside the cohort.
    others = (made.people.case == 0) & (made.people.age > 55)
    made.people.loc[others, "exclusion"] = "controls"
    in_folds, predictions = zip(*(fitted(made, f"folds/{n}/") for n in (1, 2, 3)), strict=True)
    predictions = pd.concat(predictions)
    tables = steps.tabulate_forms(
        fitted(made)[0], in_folds, predictions, made.about, Choice.of(made.study), {}
    )
    cohort, everyone = (predictions[predictions.population == p] for p in ("cohort", "everyone"))
    assert (len(cohort), len(everyone)) == (900 - others.sum(), 900)
    summary = tables["short_form"].set_index("size")
    assert summary.predictors.tolist() == ["age", "age, smoker"]
    assert summary.auc[2] == pytest.approx(roc_auc_score(cohort.case, cohort["2 model"]))
    row = tables["short_form_validation"].set_index(["version", "size"]).loc["points"].loc[2]
    model, points = (roc_auc_score(everyone.case, everyone[f"2 {v}"]) for v in ("model", "points"))
    assert [row.auc, row.auc_minus_model] == pytest.approx([points, points - model])
    assert model < summary.auc[2] - 0.05
    assert tables["short_form_choices"].groupby("size").folds.sum().tolist() == [3, 6]


def test_a_form_holds_whatever_decides_the_scope_of_its_answers(tmp_path):
    random, people = np.random.default_rng(1), clinic(900)
    people["male"] = random.integers(0, 2, 900)
    people["parity"] = np.where(people.male, np.nan, random.integers(0, 6, 900))
    people["ill"] = (random.logistic(size=900) < 3 * (people.parity > 2) - 1) * 1
    made = form_study(
        tmp_path,
        people,
        [1, 2],
        short_form={"among": ["age", "male", "many"]},
        predictors=["age", "male", "parity", "many"],
        derived={"many": "parity > 2"},
        only_for={"parity": {"male": "no"}},
    )
    forms, _ = fitted(made)
    assert [form.predictors for form in forms.forms] == [["male"], ["male", "many"]]
    risks = predict_table(
        saved(made, forms, 2), pd.DataFrame({"male": [1, 0], "parity": [None, 4]})
    )
    assert risks.risk.tolist() == pytest.approx(expit([-1, 2]), abs=0.07)


def test_questions_count_items_inputs_and_gates_once_each(tmp_path):
    gates = optional_gates(parse_study(read_settings(ROOT / "config/short-form.yaml")))
    known = {name: concept.variable(name) for name, concept in catalogue().concepts.items()}
    kneeling = known["kneeling_difficulty"]
    kneeling = kneeling.model_copy(
        update={"asked_if": {"age": 60, "any_limitation": 1, "limited_work": 1}}
    )
    inputs = [known["waist"], known["height"]]
    ratio = Variable(name="ratio", kind="number", formula="waist / height", inputs=inputs)
    predictors = [kneeling, ratio, *(known[n] for n in ("phq", "age", "waist", "limited_work"))]
    about = form_study(tmp_path, clinic(), [1]).about.model_copy(
        update={"predictors": predictors, "screening": [known["any_limitation"]]}
    )

    def asked(*names):
        form = describe_form(about, names, gates)
        return count_questions(form), [each.name for each in form.screening]

    assert asked("phq") == (9, [])
    assert asked("ratio") == asked("ratio", "waist") == (2, [])
    assert asked("kneeling_difficulty") == (3, ["age", "any_limitation"])
    assert asked("kneeling_difficulty", "age", "limited_work") == (4, ["any_limitation"])


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(24, 31, 30), (31, 39, 35), (0.2, 0.3, 0.3), (0, 0.137, 0.1), (-3, 2, 0), (-27, -14, -20)],
)
def test_cuts_are_round(low, high, expected):
    assert roundest(low, high) == expected


@pytest.mark.parametrize("seed", range(10))
def test_no_band_rests_on_a_few_people(seed):
    random = np.random.default_rng(seed)
    values = random.lognormal(0, 2, 150) * (random.random(150) < random.uniform(0.15, 1.5))
    people = pd.DataFrame({"dose": values * 10.0 ** random.integers(-6, 6)})
    bands = Bands.learn(Variable(name="dose", kind="number"), people, smallest_cell=10)
    assert bands.cuts
    assert np.bincount(bands.of(people)).min() >= 10
    assert not people.dose.isin(bands.cuts).any()


def test_a_predictor_that_marks_a_few_people_is_not_chosen(tmp_path):
    people = clinic().assign(rare=0, ill=np.arange(400) < 25)
    people.loc[:3, "rare"] = 1
    for smallest, expected in ((1, True), (5, False)):
        data = {"smallest_cell": smallest}
        made = form_study(tmp_path, people, [1], data, predictors=["bmi", "smoker", "rare"])
        assert (fitted(made)[0].of_size(1).predictors == ["rare"]) == expected


@pytest.mark.slow
def test_a_study_with_follow_up_gives_pages_that_can_be_shared(tmp_path):
    people, label = followed_clinic(700), "<script>alert(1)</script> {{ 7 * 7 }}"
    people.loc[:1, "site"] = "Tiny Village"
    write_csv(tmp_path, followed_clinic(300, seed=1), "later.csv")
    data = {"external": "later.csv", "simulated": True, "columns": {"age": {"label": label}}}
    study = settings_for(
        write_csv(tmp_path, people),
        data,
        results="out",
        outcome="status",
        follow_up={"time": "years", "horizons": [2, 5], "competing": ["other_death"]},
        models=[],
        short_form={"sizes": [2, 4]},
        search=QUICK,
        posterior={"method": "laplace"},
        performance={"folds": 2},
    )
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    rheumrisk(tmp_path, "run", "study.yaml")
    summary = table(tmp_path / "out/tables/short_form.tsv")
    assert summary[["size", "horizon"]].to_numpy().tolist() == [[2, 2], [2, 5], [4, 2], [4, 5]]
    assert summary.predictors[0] == "age, smoker"
    assert load_model(tmp_path / "out/short_form/2/model.json").horizons == [2, 5]
    assert "external" in set(table(tmp_path / "out/tables/short_form_validation.tsv")["sample"])
    for name in ("report.html", "short_form/4/points.html", "short_form/4/calculator.html"):
        assert "Tiny Village" not in (tmp_path / "out" / name).read_text()
        with opened(tmp_path / "out" / name) as page:
            text = page.inner_text("body")
        assert label in text
        assert "simulated data" in text
        assert not re.search(r"\b(nan|None|inf)\b", text)
