"""Nothing is fitted, imputed or chosen on the rows that judge it."""

import numpy as np
import pandas as pd
import pytest
import yaml
from running import rheumrisk, table
from studies import clinic, intake_of, settings_for

from rheumrisk.analyses.prediction.comparison import compare, predict_with
from rheumrisk.cohort.partitions import fold_rows, with_folds
from rheumrisk.cohort.selection import select_cohort
from rheumrisk.evaluation import delong_auc
from rheumrisk.models.registry import listable_models


def test_on_a_shuffled_outcome_only_the_validation_auc_looks_good(tmp_path):
    random = np.random.default_rng(0)
    # Twelve numbers give 454 terms, far more than the 300 training rows.
    people = pd.DataFrame(random.normal(size=(600, 12))).add_prefix("x")
    names = list(people)
    people.assign(patient=range(600), ill=random.permutation(600) < 200).to_csv(
        tmp_path / "noise.csv"
    )
    study = settings_for(
        "noise.csv",
        predictors=names,
        results="out",
        models=["famd_ga"],
        search={"generations": 40},
        performance={"folds": 3},
    )
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    rheumrisk(tmp_path, "run", "study.yaml", "out/tables/comparison.tsv", "out/search/history.tsv")
    nested = table(tmp_path / "out/tables/comparison.tsv").iloc[0]
    assert nested.auc_low < 0.5 < nested.auc_high
    assert table(tmp_path / "out/search/history.tsv").best.iloc[-1] > 0.7


def test_no_model_sees_its_test_rows(tmp_path):
    people = clinic(600)
    people.loc[::9, "bmi"] = np.nan
    people.to_csv(tmp_path / "a.csv", index=False)
    intake = intake_of(tmp_path / "a.csv", missing="impute")
    folded = with_folds(select_cohort(intake, 1).eligible, 5, 1)
    assert folded.groupby("fold").case.sum().pipe(np.ptp) <= 1
    rows = fold_rows(folded, 2, 1)
    altered = rows.copy()
    test = altered.split == "test"
    altered.loc[test, "case"] = 1 - altered.case
    altered.loc[test & altered.bmi.notna(), "bmi"] += 50
    settings = intake.about, 2, None, 2.5, 0, "folds/2/"
    first, second = (
        predict_with(listable_models()[1:], each, *settings) for each in (rows, altered)
    )
    gaps = first.id.isin(rows.id[rows.bmi.isna()])
    assert first[gaps].model.nunique() == 7
    assert first.log_odds[gaps].tolist() == pytest.approx(second.log_odds[gaps].tolist(), abs=1e-5)


@pytest.mark.parametrize(("noise", "expected"), [(0.02, "first_order"), (1, "spline")])
def test_the_simplest_model_within_a_standard_error_is_recommended(noise, expected):
    random = np.random.default_rng(3)
    case = np.arange(2000) < 500
    best = random.normal(size=2000) + case
    scores = {
        "boosting": best + case,
        "spline": best,
        "famd_ga": best,
        "first_order": best + noise * random.normal(size=2000),
    }
    rows = [
        pd.DataFrame(
            {
                "id": range(2000),
                "case": case,
                "model": name,
                "sample": "cross_validation",
                "log_odds": score,
            }
        )
        for name, score in scores.items()
    ]
    found = compare(pd.concat(rows))
    assert found.model[found.recommended].item() == expected


def test_a_simpler_model_may_not_give_up_much_even_within_a_standard_error():
    random, case = np.random.default_rng(0), np.arange(200) < 50
    shared = random.normal(size=200) + case
    known = pd.DataFrame({"id": range(200), "case": case, "sample": "cross_validation"})
    first, second = shared + 0.5 * random.normal(size=(2, 200))
    worse, better = sorted([first, second], key=lambda score: delong_auc(case, score).estimate)
    scores = {"first_order": worse, "spline": better}
    found = compare(pd.concat(known.assign(model=k, log_odds=each) for k, each in scores.items()))
    simpler = found.set_index("model").loc["first_order"]
    assert 0.001 < simpler.behind_best < simpler.behind_best_se
    assert not simpler.recommended
