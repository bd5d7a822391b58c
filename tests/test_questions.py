"""Derived variables, inclusion rules and yes/no outcomes, from the study to new people's risks."""

import numpy as np
import pandas as pd
import pytest
from browser import calculated, opened
from running import ROOT
from scipy.special import expit
from studies import clinic, intake_of, write_csv
from test_calculator import write_calculator

from rheumrisk import predict_table
from rheumrisk.analyses.description.small_counts import flow as shareable_flow
from rheumrisk.analyses.published.predictions import apply_published
from rheumrisk.analyses.published.validation import validate_published
from rheumrisk.cohort.nhanes_intake import nhanes_intake
from rheumrisk.cohort.populations import POPULATIONS, fitting_rows, in_population
from rheumrisk.cohort.selection import select_cohort
from rheumrisk.cohort.subgroups import subgroup_levels
from rheumrisk.config import parse_study, read_settings
from rheumrisk.errors import StudyError
from rheumrisk.features.basis import terms_basis
from rheumrisk.models.linear import fit_linear
from rheumrisk.models.sampler import Sampler
from rheumrisk.models.saved import SavedModel
from rheumrisk.models.saving import fit_saved_model
from rheumrisk.nhanes.reading import read_nhanes
from rheumrisk.outcomes.types import with_plain_outcome
from rheumrisk.presentation.small_cells.cells import SmallCells

DERIVED = {
    "ratio": "crp / `Albumin level`",
    "log_ratio": {"formula": "log(ratio)", "label": "Log ratio"},
    "size": "quantiles(bmi, 4)",
    "band": "cut(age, [45, 60])",
    "exposed": {"formula": "smoker or site == 'Île'", "missing_part": "decide"},
    "dose": "0 if missing(packs) or not smoker else min(packs, 3) ** 0.5",
}
QUESTION = {
    "derived": DERIVED,
    "include": ["age >= 30", {"when": "sex == 'F'", "label": "Women"}],
    "predictors": ["log_ratio", "size", "band", "exposed", "dose"],
}
NEW = {
    "crp": 2.5, "Albumin level": 4, "bmi": 26, "age": 45, "smoker": 1, "site": "South", "packs": 2,
    "sex": "F",
}  # fmt: skip


def people(rows=900):
    random = np.random.default_rng(5)
    more = {
        "crp": random.lognormal(0, 1, rows).round(3) + 0.01,
        "Albumin level": random.normal(4, 0.3, rows).round(1),
        "sex": random.choice(["F", "M"], rows, p=[0.7, 0.3]),
        "packs": random.integers(0, 6, rows),
        "bmi": random.normal(27, 4, rows),
    }
    return clinic(rows).assign(**more)


def selected(folder, table=None, data=None, **changes):
    path = write_csv(folder, people() if table is None else table)
    return select_cohort(intake_of(path, data, **QUESTION | changes), seed=1)


def model_of(selection):
    train, about = with_plain_outcome(fitting_rows(selection.eligible)), selection.about
    basis = terms_basis(train, about.predictors)
    prior = fit_linear(basis, train, 2.5).prior
    model, _ = fit_saved_model("m", basis, prior, train, about, Sampler(method="laplace"), seed=0)
    return SavedModel.model_validate_json(model.model_dump_json())


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return selected(tmp_path_factory.mktemp("study"), missing="impute")


@pytest.fixture(scope="module")
def model(study):
    return model_of(study)


def predicted(model, **changes):
    return predict_table(model, pd.DataFrame([NEW | changes])).iloc[0]


def test_each_rule_is_a_step_with_missing_values_apart(tmp_path):
    table = people()
    table.loc[:59, "sex"] = None
    found = selected(tmp_path, table)
    steps, old = found.flow.set_index("step").excluded, table.age >= 30
    assert steps["Rule not met: age 30 or more"] == (~old).sum()
    assert steps["Rule not met: Women"] == (old & (table.sex == "M")).sum()
    assert steps["A value missing for: Women"] == (old & table.sex.isna()).sum() > 0
    assert len(found.eligible) == len(table)
    for name in POPULATIONS:
        assert in_population(found.eligible, name).sum() == (old & (table.sex == "F")).sum()
    assert found.about.population == "people like those in cohort.csv (age 30 or more; Women)"


def test_a_rule_that_leaves_out_a_few_is_not_counted_in_the_report(tmp_path):
    table = people()
    table.loc[table.index[table.age >= 30][:2], "sex"] = None
    found = selected(tmp_path, table)
    shown = shareable_flow(found.flow, SmallCells(found.about, found.eligible, found.cohort, None))
    assert "A value missing for: Women" not in set(shown.step)
    assert 2 not in {*shown.excluded, *-shown.remaining.diff()}


def test_a_level_outside_the_population_is_not_the_reference(tmp_path):
    found = selected(tmp_path, include="site != 'North'", predictors=["site", "age"])
    assert list(found.about.predictors[0].levels) == ["South", "Île"]


@pytest.mark.parametrize(("zeros", "shown"), [(8, "8 people"), (2, "some people")])
def test_a_division_by_zero_is_counted_and_named(tmp_path, caplog, zeros, shown):
    table = people().assign(sex="F", age=lambda each: each.age.clip(30))
    table.loc[: zeros - 1, "Albumin level"] = 0
    found = selected(tmp_path, table)
    fault = "ratio has a division by zero in crp / Albumin level for "
    assert f"{fault}{zeros} people" in caplog.text
    assert found.about.formula_notes[0].startswith(fault + shown)
    assert found.flow.set_index("step").excluded["Log ratio: missing"] == zeros
    with pytest.raises(StudyError, match="imputing others would be wrong"):
        selected(tmp_path, table, missing="impute")


def test_an_outcome_may_be_a_formula_but_its_measurements_may_not_predict_it(tmp_path):
    derived = DERIVED | {"high": "ratio * age > 20 or packs > 4"}
    question = {"derived": derived, "outcome": "high", "include": []}
    with pytest.raises(StudyError, match="missing_part"):
        selected(tmp_path, **question, predictors=["bmi"])
    derived["high"] = {"formula": derived["high"], "missing_part": "exclude"}
    with pytest.raises(
        StudyError, match="'log_ratio' is made from 'Albumin level', which is a part"
    ):
        selected(tmp_path, **question, predictors=["log_ratio"])
    with pytest.raises(StudyError, match="same column"):
        selected(tmp_path, **question, predictors=["CRP"])
    found, table = selected(tmp_path, **question, predictors=["band", "bmi"]), people()
    high = (table.crp / table["Albumin level"] * table.age > 20) | (table.packs > 4)
    assert found.cohort.case.tolist() == high.tolist()
    assert "uses age or sex, and so do these predictors: band." in found.about.formula_notes[0]
    with pytest.raises(StudyError, match="'ratio' is not a yes/no variable"):
        selected(tmp_path, outcome="ratio", predictors=["bmi"])


def test_imputation_is_refused_where_it_could_contradict_a_formula(tmp_path):
    table = people()
    table.loc[:49, ["bmi", "packs"]] = np.nan
    derived = DERIVED | {"pack_years": "packs * smoker", "per_year": "packs / age"}

    def imputing(*predictors):
        return selected(tmp_path, table, derived=derived, predictors=predictors, missing="impute")

    assert imputing("size", "per_year", "age").cohort.per_year.isna().any()
    with pytest.raises(StudyError, match="'bmi' and 'size' both rest on 'bmi'"):
        imputing("bmi", "size")
    with pytest.raises(StudyError, match=r"known inputs \(smoker\) leave it only one value"):
        imputing("smoker", "pack_years")


def test_a_model_learns_its_quantiles_from_its_training_rows_alone(study, tmp_path):
    cohort, variables = study.cohort, study.about.predictors
    train, held = cohort[cohort.split == "train"], cohort[cohort.split == "test"]
    basis = terms_basis(train, variables)
    cuts = np.sort(train.bmi)[np.ceil(len(train) * np.array([0.25, 0.5, 0.75])).astype(int) - 1]
    assert basis.variables[1].cuts == cuts.tolist() != variables[1].cuts
    top = [column.name for column in basis.columns].index("size=Q4")
    assert (basis.encode(held)[:, top] == (held.bmi > cuts[2])).all()
    heavier = people().assign(
        bmi=lambda each: each.bmi + 9, patient=lambda each: "x" + each.patient
    )
    both = selected(tmp_path, data={"external": str(write_csv(tmp_path, heavier, "other.csv"))})
    assert both.about.predictors[1].cuts == variables[1].cuts


def test_a_figure_can_put_the_whole_cohort_in_one_quantile_group(study):
    basis = terms_basis(study.cohort, study.about.predictors)
    top = [column.name for column in basis.columns].index("size=Q4")
    assert basis.encode(study.cohort.assign(size="Q4"))[:, top].all()


def test_the_saved_cut_points_are_nobodys_own_value(study, model):
    saved = model.basis.variables[1].cuts
    assert not set(saved) & set(study.cohort.bmi)
    assert saved == pytest.approx(study.about.predictors[1].cuts, abs=0.5)


def test_a_rare_level_of_an_input_is_not_saved(tmp_path):
    table = people().assign(sex="F", age=lambda each: each.age.clip(30))
    table.loc[0, "site"] = "Rockall"
    found = selected(tmp_path, table, include="site != 'South'")
    assert "Rockall" not in model_of(found).model_dump_json()


def test_predict_asks_for_raw_values_and_agrees_with_the_cohorts_own(study, model, tmp_path):
    table = people().set_index("patient").loc[study.cohort.id]
    risks = predict_table(model, table)
    assert risks.risk.to_numpy() == pytest.approx(expit(model.log_odds(study.cohort)))
    assert set(risks.note) == {""}
    (file := tmp_path / "model.json").write_text(model.model_dump_json())
    applied = apply_published([file], ["m"], study.eligible, study.about, "cohort", False)
    found = validate_published(applied["predictions"], study.eligible, "cohort", None)["published"]
    assert found.left_out.item() == 0


def test_predict_notes_what_a_formula_or_a_rule_finds(model):
    man = predicted(model, sex="M")
    assert (man.risk, man.note) == (predicted(model).risk, "outside the model's population (Women)")
    assert "not known to be in" in predicted(model, sex=None).note
    unchecked = predict_table(model, pd.DataFrame([NEW]).drop(columns="sex")).note.item()
    assert unchecked == "population not checked (Women): no column sex"
    assert predicted(model, crp=None).note.startswith("log_ratio is missing, for want of crp (fil")
    zero = predicted(model, crp=0)
    assert np.isnan(zero.risk)
    assert zero.note == "log_ratio has the log of zero or less in log(ratio)"


def test_the_calculator_asks_for_raw_values_and_equals_predict(model, tmp_path):
    typed = {name: value for name, value in NEW.items() if name != "sex"}
    on_a_cut = model.basis.variables[1].cuts[1]
    with opened(write_calculator(model, tmp_path / "page.html")) as page:
        names = page.eval_on_selector_all("#answers [name]", "all => all.map(each => each.name)")
        assert sorted(names) == sorted(typed)
        for changes in (
            {},
            {"bmi": on_a_cut, "age": 60, "site": ""},
            {"crp": "", "smoker": 0, "packs": ""},
        ):
            expected = predicted(model, **changes)[["risk", "risk_low", "risk_high"]].tolist()
            assert calculated(page, typed | changes) == pytest.approx(expected, rel=1e-9)
        assert calculated(page, {"crp": 0}) is None
        assert "the log of zero" in page.inner_text("#risk")
        assert calculated(page, {"crp": 1, "age": 25})
        assert "outside the model's population (age 30 or more)" in page.inner_text("#risk")


def test_a_published_equation_may_have_formulas():
    equation = {
        "variables": [{"name": name, "kind": "number"} for name in ("crp", "age")],
        "derived": {"log_crp": {"formula": "log(crp)"}},
        "intercept": -2,
        "coefficients": {"log_crp": 0.5, "age": 0.01},
    }
    words = dict.fromkeys(["outcome", "population", "cases", "controls", "source"], "x")
    model = SavedModel.model_validate({"model": "m", "applies_to": words, "equation": equation})
    assert predicted(model).risk == pytest.approx(expit(-2 + 0.5 * np.log(2.5) + 0.45))


def nhanes_selection(folder, *changes):
    changes = [f"data.nhanes={{cycles: [2015-2016], source: {folder}}}", *changes]
    study = parse_study(read_settings(ROOT / "config/kidney.yaml", changes))
    read = read_nhanes(study.catalogue, str(folder))
    arguments = read["survey"], read["catalogue"], study.definition, [], False, study.data.subgroups
    return select_cohort(nhanes_intake(*arguments), seed=1)


def test_the_kidney_study_is_of_women_of_45_and_over(nhanes_folder):
    found = nhanes_selection(nhanes_folder)
    assert found.about.population == "US women aged 45 and over"
    assert len(found.eligible) == 9971
    women = found.eligible[found.eligible.exclusion == ""]
    ethnicity, age = found.about.subgroups
    assert ethnicity.variable.name == "ethnicity"
    assert subgroup_levels(women, age).value_counts(normalize=True).between(0.2, 0.45).all()
    scaled = women.creatinine / 0.7
    egfr = 142 * scaled ** np.where(scaled < 1, -0.241, -1.2) * 0.9938**women.age * 1.012
    assert (
        women.case.tolist()
        == ((egfr < 60) | (women.urine_albumin / women.urine_creatinine >= 0.3)).tolist()
    )
    with pytest.raises(
        StudyError, match=r"'LBDSCRSI' is a part of the outcome \(as 'creatinine'\)"
    ):
        nhanes_selection(nhanes_folder, "predictors=[LBDSCRSI]")


def test_an_outcome_asked_of_some_people_narrows_the_population(nhanes_folder):
    found = nhanes_selection(
        nhanes_folder,
        "outcome=pregnant_now",
        "include=[]",
        "derived={pregnant_now: RIDEXPRG == 1}",
        "predictors=[age]",
    )
    assert found.about.population == "US women aged 20 to 44"


def test_children_and_cdcs_codes_need_only_a_rule(nhanes_folder):
    found = nhanes_selection(
        nhanes_folder,
        "outcome=asthma",
        "include=[6 <= age < 18, RIAGENDR == 1, RIDRETH1 != 3]",
        "predictors=[]",
        "models=[]",
        "data.subgroups=[age, ipr]",
    )
    assert found.about.population.startswith("US males aged 6 to 17 (")
    boys = found.eligible[found.eligible.exclusion == ""]
    assert (boys.male.all(), boys.age.min(), boys.age.max()) == (True, 6, 17)
    assert "white" not in set(boys.ethnicity)
    assert all(6 < cut < 18 for cut in found.about.subgroups[0].cuts)
