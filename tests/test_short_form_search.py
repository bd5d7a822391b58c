"""The search for a short form's predictors."""

import shutil
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from short_forms import fitted, form_study, search_jobs
from studies import clinic, settings_for

from rheumrisk.analyses.short_form.selection import Candidates
from rheumrisk.config import parse_study
from rheumrisk.errors import StudyError
from rheumrisk.pipeline import search_job
from rheumrisk.pipeline.search_job import run_search_job
from rheumrisk.search.fixed_size import FixedSize
from rheumrisk.search.quadratic_fitness import QuadraticFitness

FIFTEEN = [f"x{number}" for number in range(15)]


def fifteen_predictors(folder, sizes, follow_up=False, **changes):
    """x0 and x1 say little apart and much together, so adding the best in turn misses them."""
    random, rows = np.random.default_rng(0), 500
    x = random.normal(size=(rows, 15))
    x[:, 1] = x[:, 0] + 0.15 * x[:, 1]
    linear = 7 * (x[:, 1] - x[:, 0]) + 0.5 * x[:, 2:7].sum(axis=1)
    people = pd.DataFrame(x.round(3), columns=FIFTEEN).assign(patient=range(rows))
    people[FIFTEEN[5:12]] = (people[FIFTEEN[5:12]] > 0) * 1
    people["x12"] = random.choice(list("abc"), rows)
    if follow_up:
        years = random.exponential(np.exp(-linear))
        people = people.assign(ill=(years < 2) * 1, years=years.clip(0.01, 2).round(2))
        changes["follow_up"] = {"time": "years", "horizons": [1]}
    else:
        people["ill"] = (random.logistic(size=rows) < linear) * 1
    return form_study(folder, people, sizes, predictors=FIFTEEN, **changes)


@pytest.mark.parametrize(("follow_up", "size"), [(False, 4), (True, 3)])
def test_it_finds_the_optimum_that_trying_every_subset_finds(tmp_path, follow_up, size):
    search = {"population": 100, "generations": 40}
    made = fifteen_predictors(tmp_path, [size], follow_up, search=search)
    candidates = Candidates.of(made.people, made.about.predictors, 2.5)

    def fitness(names):
        return candidates.exact_fitness(np.isin(FIFTEEN, names))

    best, greedy = max(combinations(FIFTEEN, size), key=fitness), []
    while len(greedy) < size:
        greedy = max(([*greedy, name] for name in FIFTEEN if name not in greedy), key=fitness)
    assert fitness(greedy) < fitness(best) - 1
    assert fitted(made)[0].of_size(size).predictors == list(best)


def test_the_fitness_is_akaikes_and_its_quadratic_is_close(tmp_path):
    made = fifteen_predictors(tmp_path, [3])
    candidates = Candidates.of(made.people, made.about.predictors, 1000)
    masks = np.array([np.isin(FIFTEEN, ["x5", "x6", last]) for last in ("x12", "x7", "x8")])
    x = pd.get_dummies(made.people[["x5", "x6", "x12"]], drop_first=True).astype(float)
    theirs = sm.Logit(made.people.case, sm.add_constant(x)).fit(disp=False)
    exact = list(map(candidates.exact_fitness, masks))
    assert exact[0] == pytest.approx(-theirs.aic / 2, abs=1e-3)
    screened = candidates.quadratic_about(masks[0])(masks)
    assert screened[0] == pytest.approx(exact[0], abs=1e-4)
    assert screened == pytest.approx(exact, abs=0.05)


def test_repair_gives_allowed_subsets_and_leaves_those_alone():
    random, needs = np.random.default_rng(0), np.eye(12, dtype=bool)
    needs[3, 4] = needs[5, [3, 4]] = True
    allowed = FixedSize(4, needs, always=np.arange(12) == 0)
    masks = allowed.repair(random.random((500, 12)) < random.random((500, 1)), random)
    assert (masks.sum(axis=1) == 4).all()
    assert masks[:, 0].all()
    assert masks.any(axis=0).all()
    assert (masks @ needs == masks).all()
    assert (allowed.repair(masks, random) == masks).all()


def test_neither_a_cut_nor_the_number_of_ranks_changes_a_byte(tmp_path, monkeypatch, caplog):
    made = fifteen_predictors(tmp_path, [6], search={"population": 300, "generations": 6})
    (job,) = search_jobs(made)

    def outcome(job):
        run_search_job(job)
        shutil.rmtree(tmp_path / "short_form/search/checkpoints")
        found = job.output.read_bytes()
        job.output.unlink()
        return found

    expected = outcome(job)
    assert outcome(job.model_copy(update={"ranks": 2})) == expected

    score, chunks = QuadraticFitness.__call__, iter(range(7))

    def cut_off(fitness, masks):
        if next(chunks, None) is None:
            raise KeyboardInterrupt
        return score(fitness, masks)

    with monkeypatch.context() as patch:
        patch.setattr(search_job, "SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(QuadraticFitness, "__call__", cut_off)
        with pytest.raises(KeyboardInterrupt):
            run_search_job(job)
    with caplog.at_level("INFO", "rheumrisk.search"):
        patch.setattr(search_job.log, "handlers", [caplog.handler])
        assert outcome(job) == expected
        patch.undo()
    assert "Continuing the search after generation 1" in caplog.text


def test_nothing_is_learnt_from_the_rows_that_judge_a_form(tmp_path):
    people = clinic(600)
    people.loc[::7, "bmi"] = np.nan
    made = form_study(tmp_path, people, [1, 3], missing="impute")
    forms, _ = fitted(made, "folds/2/")
    held = made.people.fold == 2
    made.people.loc[held, "case"] = 1 - made.people.case[held]
    made.people.loc[held, ["age", "bmi"]] *= 3
    assert fitted(made, "folds/2/")[0] == forms
    assert fitted(made, "folds/1/")[0] != forms


def test_one_wild_value_does_not_keep_the_best_predictor_out(tmp_path):
    people = clinic(600)
    people.loc[people.index[people.ill == "no"][0], "age"] = 9999
    assert fitted(form_study(tmp_path, people, [1]))[0].of_size(1).predictors == ["age"]


def test_a_gap_is_never_filled_from_an_answer_that_the_form_lacks(tmp_path):
    people = clinic(900)
    people["years_lived"] = people.age + np.random.default_rng(0).normal(0, 2, 900).round()
    people.loc[::2, "years_lived"] = np.nan
    changes = {"predictors": ["age", "years_lived", "smoker"], "missing": "impute"}
    made = form_study(tmp_path, people, [1], short_form={"among": "years_lived"}, **changes)
    _, held = fitted(made, "folds/1/")
    blank = held.id.isin(made.people.id[made.people.years_lived.isna()])
    assert held[blank][["1 model", "1 points"]].nunique().tolist() == [1, 1]
    assert held[blank].full.nunique() > 50


@pytest.mark.parametrize(
    ("form", "changes", "message"),
    [
        ({}, {}, "sizes"),
        ({"sizes": []}, {}, "sizes"),
        ({"sizes": [0]}, {}, "sizes"),
        ({"sizes": [2.5]}, {}, "sizes"),
        ({"sizes": [2, 2]}, {}, "2 is listed twice"),
        ({"sizes": [5]}, {}, "cannot be chosen from 4"),
        ({"sizes": 3, "among": ["age", "bmi"]}, {}, "cannot be chosen from 2"),
        ({"sizes": 1, "among": []}, {}, "among"),
        ({"sizes": 1, "among": ["agee"]}, {}, "Did you mean 'age'"),
        ({"sizes": 1, "among": "bmi"}, {"only_for": {"bmi": {"smoker": "no"}}}, "add 'smoker'"),
        ({"sizes": 1, "among": "bmi"}, {"case_control": {"matched_on": "age"}}, "add 'age'"),
        ({"sizes": 1}, {"case_control": {"matched_on": "age"}}, "the smallest size is 2"),
        ({"sizes": 1}, {"outcome_type": "continuous"}, "does not take a continuous"),
    ],
)
def test_bad_settings_are_refused_before_any_job(form, changes, message):
    with pytest.raises(StudyError, match=message):
        parse_study(settings_for("clinic.csv", short_form=form, **changes))
