"""A user's table, from the study file to predictions."""

import json
import re
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
import yaml
from browser import calculated, opened
from running import rheumrisk, table
from studies import clinic, settings_for

from rheumrisk import load_model, predict_table
from rheumrisk.config import parse_study
from rheumrisk.errors import StudyError
from rheumrisk.propose import propose_study

MARKUP, FORMULA = "</script><img src=x onerror=alert(1)> $a_$", "=cmd|' /C calc'!A0"


def awkward(rows, seed):
    """Names and labels that a page, a plot or a spreadsheet could mistake for instructions."""
    people = clinic(rows, seed).rename(columns={"bmi": FORMULA}).replace({"South": MARKUP})
    random = np.random.default_rng(seed)
    people.loc[::15, FORMULA] = np.nan
    rare = (people.ill == "yes") & (people.index % 12 == 0)
    return people.assign(
        separating=rare * 1, family=people.index // 2, w=random.uniform(1, 3, rows)
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my study")
    awkward(700, 0).to_csv(folder / "cohort.csv", index=False)
    awkward(200, 1).to_excel(
        folder / "other.xlsx",
        index=False,
        engine="xlsxwriter",
        engine_kwargs={"options": {"strings_to_formulas": False}},
    )
    study = settings_for(
        "cohort.csv",
        {
            "external": "other.xlsx",
            "cluster": "family",
            "weight": "w",
            "subgroups": ["site", "age"],
        },
        predictors=["age", FORMULA, "smoker", "site", "separating"],
        results="out",
        missing="impute",
        models=["famd_ga", "spline", "lasso", "boosting"],
        terms={"order": 2, "among": ["age", FORMULA, "site"]},
        search={"population": 20, "generations": 5},
        posterior={"method": "laplace"},
        performance={"folds": 2, "replicates": 200},
    )
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    rheumrisk(folder, "run", "study.yaml")
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return load_model(folder / "out/model.json")


def test_the_report_speaks_of_this_study_and_shows_users_text_as_text(folder):
    with opened(folder / "out/report.html") as page:
        # The paper that a method comes from may be about arthritis.
        page.locator("h3:text-is('References') + ol").evaluate("list => list.remove()")
        text = page.text_content("main")
    assert MARKUP in text
    assert "a Laplace approximation, not sampled by Stan" in text
    assert not re.search(r"(?i:arthritis|nhanes\b(?!:))|\bRA\b|\b(nan|None)\b", text)


def test_no_cell_of_any_table_is_a_formula(folder):
    cells = [
        cell
        for path in folder.glob("out/**/*.tsv")
        for cell in re.split("[\t\n]", path.read_text())
    ]
    assert any(FORMULA in cell for cell in cells)
    assert not [cell for cell in cells if cell.lstrip('"').startswith(("=", "@", "+"))]


def test_a_separating_predictor_stays_finite_and_the_risks_hold_outside(folder, model):
    assert model.model == "spline"
    assert max(np.abs(model.mean)) < 10
    outside = table(folder / "out/tables/validation.tsv").query(
        "sample == 'external' and not weighted"
    )
    assert outside.slope_low.item() < 1 < outside.slope_high.item()


def test_the_calculator_agrees_with_predict(folder, model):
    people = awkward(4, 2)
    expected = predict_table(model, people)
    with opened(folder / "out/report.html") as page:
        for (_, person), (_, risks) in zip(people.iterrows(), expected.iterrows(), strict=True):
            answers = person[["age", FORMULA, "site", "separating"]].fillna("").to_dict()
            found = calculated(page, answers | {"smoker": int(person.smoker == "yes")})
            assert found == pytest.approx(
                risks[["risk", "risk_low", "risk_high"]].tolist(), abs=1e-9
            )


def test_the_interval_is_that_of_the_saved_posterior(model):
    people = awkward(4, 2)[1:].assign(smoker=1)
    draws = np.random.default_rng(0).multivariate_normal(model.mean, model.covariance, 200_000)
    risks = 1 / (1 + np.exp(-draws[:, :1] - draws[:, 1:] @ model.basis.transform(people).T))
    found = predict_table(model, people)[["risk", "risk_low", "risk_high"]]
    assert found.T.to_numpy() == pytest.approx(
        np.quantile(risks, [0.5, 0.025, 0.975], axis=0), abs=2e-3
    )


def test_one_row_gets_the_same_answer_alone_as_in_a_batch(model):
    people = awkward(60, 2)
    alone = pd.concat([predict_table(model, people[row : row + 1]) for row in range(0, 60, 5)])
    together = predict_table(model, people)[::5]
    pd.testing.assert_frame_equal(alone, together, rtol=1e-12)


def test_bad_rows_keep_their_place_with_the_reason(model):
    people = awkward(6, 2).astype(object)
    people.loc[1, FORMULA], people.loc[2, "site"], people.loc[3, "age"] = 250, "West", "old"
    found = predict_table(model, people)
    assert found.id.tolist() == people.patient.tolist()
    assert found.risk.notna().tolist() == [True, False, False, False, True, True]
    for note, words in zip(
        found.note,
        ["(filled with", "250 is outside", "'West' is not one of", "'old' is not a number"],
        strict=False,
    ):
        assert words in note
    strict = predict_table(model.model_copy(update={"imputes": False}), people)
    assert np.isnan(strict.risk[0])
    assert strict.note[0].endswith("is missing")


def test_predict_writes_each_format_and_never_over_its_input(folder, tmp_path):
    awkward(3, 2).assign(patient=["007", "=1+1", "a,b"]).to_csv(
        tmp_path / "new.csv", sep=";", decimal=","
    )
    command = "predict", folder / "out/model.json", "new.csv"
    for extension in ("csv", "xlsx", "parquet"):
        rheumrisk(tmp_path, *command, "-o", f"risks.{extension}")
    written = pd.read_csv(tmp_path / "risks.csv", dtype={"id": str})
    assert list(written)[:4] == ["id", "risk", "risk_low", "risk_high"]
    assert written.id.tolist() == ["007", "'=1+1", "a,b"]
    assert openpyxl.load_workbook(tmp_path / "risks.xlsx").active["A3"].data_type == "s"
    assert pd.read_parquet(tmp_path / "risks.parquet").risk.tolist() == pytest.approx(
        written.risk.tolist()
    )
    assert "is one of the inputs" in rheumrisk(tmp_path, *command, "-o", "new.csv", succeeds=False)


def test_predict_loads_nothing_heavy(folder):
    arguments = "-X", "importtime", "-m", "rheumrisk", "predict", "out/model.json", "cohort.csv"
    imported = subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, text=True, check=True
    )
    assert "pandas" in imported.stderr
    assert not re.search(r"\| +(sklearn|numba|stan|mpi4py|scipy|snakemake)$", imported.stderr, re.M)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"mean": [0]}, "needs a mean of"),
        ({"format_version": 3}, "newer rheumrisk"),
        ({"basis": 3}, "basis"),
    ],
)
def test_a_broken_model_file_is_refused(folder, tmp_path, change, message):
    (tmp_path / "model.json").write_text(
        json.dumps(json.loads((folder / "out/model.json").read_text()) | change)
    )
    with pytest.raises(StudyError, match=message):
        load_model(tmp_path / "model.json")


def test_init_proposes_a_valid_study_and_keeps_an_existing_one(tmp_path):
    people = awkward(200, 0).assign(comment=lambda p: "seen " + p.patient, constant=1)
    people.replace({"ill": {"yes": "Poor", "no": "Good"}}).to_csv(tmp_path / "a.csv", index=False)
    study = parse_study(yaml.safe_load(propose_study(tmp_path / "a.csv", None, None, None)))
    assert (study.outcome, study.data.id, len(study.cases)) == ("ill", "patient", 1)
    assert study.predictors == ["age", FORMULA, "smoker", "site", "separating", "family", "w"]
    rheumrisk(tmp_path, "init", "new", "--template", "diabetes")
    assert "exists already" in rheumrisk(tmp_path, "init", "new", succeeds=False)
    assert "any_diabetes" in (tmp_path / "new/study.yaml").read_text()
