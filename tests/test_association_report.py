"""The association as users meet it: its study file, its report, and what may be shared."""

import html
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import yaml
from missing_values import ABOUT, simulated_study
from paper_study import page_of
from patsy import dmatrix
from running import ROOT, rheumrisk, table
from studies import clinic, intake_of, settings_for, write_csv

from rheumrisk.analyses.association import FIGURES, figures
from rheumrisk.analyses.association.disagreements import disagrees
from rheumrisk.analyses.association.settings import Association
from rheumrisk.analyses.association.steps import association_tables
from rheumrisk.analyses.description.adjusted_effects import FirstOrderModel
from rheumrisk.analyses.description.steps import describe_cohort, estimate_prevalence
from rheumrisk.cohort.steps import select_table_cohort
from rheumrisk.config import parse_study, read_settings
from rheumrisk.errors import StudyError
from rheumrisk.features.splines import choose_knots
from rheumrisk.inference.imputation.datasets import Imputation
from rheumrisk.presentation.theme import draw_figure
from rheumrisk.report.contents import report_files
from rheumrisk.report.data import report_data
from rheumrisk.store import read_record, write_file
from rheumrisk.variables import Description

SECRET = "Tiny Village"


def reported(folder, people, association, data=None, draw=False, **changes):
    """A table's study in this process: its tables as they may be shared, and its report's text."""
    path = write_csv(folder, people)
    study = parse_study(settings_for(path, data, models=[], association=association, **changes))
    made = select_table_cohort(study.data, study.definition, None, False, 1)
    eligible, about, imputation = made["eligible"], made["description"], Imputation(5)
    made |= describe_cohort(made["cohort"], eligible, about, 2.5, imputation)
    made |= association_tables(eligible, about, study.association, imputation, [])
    paths = {name: folder / path.split("/")[-1] for name, path in report_files(study).items()}
    made |= estimate_prevalence(eligible, about) if "age_standard" in paths else {}
    for name, path in paths.items():
        write_file(made[name], str(path))
    results = report_data(paths)
    for name in [*FIGURES, "association_subgroups"] if draw else []:
        labels = draw_figure(getattr(figures, name), results).findobj(
            lambda e: hasattr(e, "get_text")
        )
        assert SECRET not in " ".join(each.get_text() for each in labels)
    page = page_of(folder, study, results).split("<main>")[1].split('id="provenance"')[0]
    text = html.unescape(re.sub(r"\s+", " ", re.sub("<[^>]+>", "", page.replace("</td>", " "))))
    assert not re.search(r"\b(nan|None|inf)\b", text)
    return results, text


def test_the_findings_say_that_a_curve_is_no_line_and_claim_no_cause(tmp_path):
    _, text = reported(tmp_path, clinic(3000), {"exposure": ["age", "bmi"]})
    assert "age is associated with ill, but not along a straight line" in text
    assert "bmi is not shown to be associated with ill" in text
    assert "corrected for 2 exposures" in text
    assert "These results do not show a cause" in text
    assert "The log odds are not a straight line in age." in text
    assert text.count(", not a line") == 1


def test_the_findings_name_the_checks_that_disagree(tmp_path):
    people, random = clinic(3000), np.random.default_rng(1)
    # Cases with a high BMI were oversampled, and smokers are heavier.
    people["bmi"] += 4 * people.smoker.eq("yes")
    chance = np.where(people.ill.eq("yes") & (people.bmi < 29), 0.4, 1)
    people = people.assign(w=1 / chance)[random.random(3000) < chance]
    _, text = reported(tmp_path, people, {"exposure": "bmi"}, {"weight": "w"})
    assert "These differ from the main estimate: unweighted," in text
    assert "The conclusion depends on the adjustment: “crude”" in text


@pytest.mark.parametrize(
    ("check", "differs"), [((1.4, 1.1, 1.8), False), ((1.4, 0.9, 2.2), True), ((2, 1.5, 2.7), True)]
)
def test_a_check_disagrees_by_its_size_or_its_conclusion(check, differs):
    main, row = (pd.Series(each, ["estimate", "low", "high"]) for each in ((1.5, 1.2, 1.9), check))
    assert disagrees(row, main, 1) == differs


def test_nothing_shared_rests_on_a_few_people(tmp_path):
    people = clinic(600)
    people["bmi"] += np.random.default_rng(0).uniform(0, 0.1, 600).round(6)
    people.loc[:1, ["site", "ill"]] = SECRET, "yes"
    people.loc[5:6, "age"] = np.nan
    association = {"exposure": ["bmi", "site"], "subgroups": ["site", "smoker"]}
    results, text = reported(tmp_path, people, association, draw=True, missing="impute")
    assert SECRET not in text
    assert SECRET in (tmp_path / "association_table_1.tsv").read_text()
    described = results["association_table_1"]
    for counts in (described.n, described.missing, results["association_distribution"].n):
        assert not counts.between(1, 4).any()
    assert described.query("variable == 'age'").n.isna().all()
    # The other sites' counts would give the village's by subtraction.
    assert results.rows("association_groups", exposure="site").n.isna().all()
    assert results.rows("association_subgroups", variable="site").n.isna().all()
    assert results.rows("association_checks", check="complete_cases").n.isna().all()
    assert results.rows("association", exposure="site", adjustment="crude").estimate.isna().all()
    groups, curve = results["association_groups"], results["association_curve"]
    shown = pd.concat([groups.up_to, groups["median"], described["median"], curve.value])
    assert shown.count() > 50
    assert not shown.isin(people.bmi).any()


def test_a_study_with_three_cases_reports_reasons(tmp_path):
    people = clinic(80).assign(ill=["yes"] * 3 + ["no"] * 77)
    association = {"exposure": ["bmi", "smoker"], "subgroups": "site"}
    _, text = reported(tmp_path, people, association, draw=True)
    assert "bmi: no estimate. Too sparse" in text


def test_the_default_adjustment_leaves_out_what_shares_the_exposures_inputs(tmp_path):
    more = {"derived": {"log_bmi": "log(bmi)"}, "predictors": ["age", "bmi", "log_bmi", "smoker"]}
    results, _ = reported(tmp_path, clinic(), {"exposure": "log_bmi"}, **more)
    assert results["association_models"].adjusters.iloc[-1] == "age; smoker"


@pytest.mark.parametrize(
    ("association", "message"),
    [
        ({"exposure": "bmi", "adjust": {"one": ["bmi"]}}, "adjust.one: 'bmi' is the exposure"),
        ({"exposure": ["bmi", "bmi"]}, "listed twice"),
        ({"exposure": "bmi", "adjust": {"one": []}, "splines": "age"}, "not in any adjustment set"),
        ({"exposure": "bmi", "cuts": {"age": 50}}, "not among the subgroups"),
        ({"exposure": "bmi", "subgroups": "age", "cuts": {"age": [60, 50]}}, "rising numbers"),
        ({"exposure": "bmi", "splines": "site"}, "'site' is not a number"),
        ({"exposure": "bmi", "subgroup": "site"}, "Did you mean 'subgroups'"),
    ],
)
def test_settings_that_cannot_work_are_refused(tmp_path, association, message):
    with pytest.raises(StudyError, match=message):
        reported(tmp_path, clinic(), association)


def test_the_odds_ratio_tables_test_of_non_linearity_is_walds_test_of_a_natural_spline():
    people = simulated_study(0, gaps=False, extra=lambda people: 0.15 * people.age**2)
    found = (
        FirstOrderModel.of(people, ABOUT, 1000, Imputation())
        .effects()
        .set_index("term")
        .nonlinearity_p
    )
    x = dmatrix("exposure + marker + age + smoker + site", people, return_type="dataframe")
    for name in ("exposure", "marker", "age"):
        knots = choose_knots(people[name].to_numpy())
        spline = dmatrix(
            "cr(v, knots=k[1:-1], lower_bound=k[0], upper_bound=k[-1]) - 1",
            {"v": people[name], "k": knots},
        )
        x[[f"{name}_{n}" for n in range(3)]] = np.asarray(spline)[:, 1:4]
    fit = sm.Logit(people.case, x).fit(disp=0)
    for name in ("exposure", "marker", "age"):
        test = fit.wald_test(", ".join(f"{name}_{n} = 0" for n in range(3)), scalar=True)
        assert found[name] == pytest.approx(test.pvalue, rel=1e-3)
    assert found.age < 0.05
    assert np.isnan(found.smoker)


def shipped(folder, nhanes_folder, *target, name="association", **changes):
    study = read_settings(ROOT / f"config/{name}.yaml") | {"results": "out"} | changes
    study["data"]["nhanes"]["source"] = str(nhanes_folder)
    (folder / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    rheumrisk(folder, "run", "study.yaml", *target)
    return folder / "out"


@pytest.mark.slow
def test_the_reference_odds_ratio_of_gout_on_uric_acid(tmp_path, nhanes_folder):
    """svyglm on the complete cases of 20 and over. R read 2017-2018 as measured, not bridged."""
    out = shipped(tmp_path, nhanes_folder, "select_cohort", include=[], missing="exclude")
    measured = pd.read_parquet(out / "data/survey.parquet").set_index("id").uric_acid
    people = pd.read_parquet(out / "cohort/eligible.parquet")
    about = read_record(Description, out / "cohort/description.json")
    people["uric_acid"] = people.id.map(measured)
    tables = association_tables(people, about, Association(exposure="uric_acid"), Imputation(2), [])
    found = tables["association"].set_index(["adjustment", "term"]).loc["full", "per_unit"]
    assert (found.n, found.estimate) == (27_868, pytest.approx(1.354626, abs=1e-6))


@pytest.mark.slow
def test_the_reference_hazard_ratio_of_death_in_rheumatoid_arthritis(tmp_path, nhanes_folder):
    """svycoxph on the complete cases, with months from the examination."""
    name = "mortality-association"
    out = shipped(tmp_path, nhanes_folder, "select_cohort", name=name, missing="exclude")
    people = pd.read_parquet(out / "cohort/eligible.parquet")
    about = read_record(Description, out / "cohort/description.json")
    settings = Association(exposure="rheumatoid_arthritis")
    found = association_tables(people, about, settings, Imputation(2), [])["association"].iloc[-1]
    assert (found.n, found.cases) == (23_060, 1659)
    assert found.estimate == pytest.approx(1.382626, abs=1e-6)


@pytest.mark.slow
def test_the_shipped_study_finds_a_j_shape(tmp_path, nhanes_folder):
    found = table(shipped(tmp_path, nhanes_folder) / "tables/association.tsv")
    assert found.query("adjustment == 'full' and term == 'nonlinearity'").p.item() < 0.001
    assert "but not along a straight line" in (tmp_path / "out/report.html").read_text()


def test_a_variable_works_the_same_whether_or_not_it_is_a_predictor(tmp_path):
    people = clinic().assign(weight=lambda table: table.bmi * 3)
    people.loc[:30, "weight"] = np.nan
    association = {"exposure": "weight", "adjust": {"one": ["age", "site"]}, "subgroups": "smoker"}
    found = [
        reported(tmp_path, people, association, predictors=predictors)[0]["association"].estimate
        for predictors in (["weight", "age", "site", "smoker"], ["age"], [])
    ]
    assert found[0].notna().sum() == 6
    pd.testing.assert_series_equal(found[0], found[1])
    pd.testing.assert_series_equal(found[0], found[2])


def test_an_exposure_does_not_become_a_predictor_of_the_models():
    study = parse_study(settings_for("clinic.csv", association={"exposure": "urate"}))
    assert "urate" not in study.predictors
    assert parse_study(study.model_dump(mode="json")) == study


@pytest.mark.parametrize("outcome", ["bmi", "double_bmi"])
def test_a_continuous_outcome_goes_from_a_table_to_the_report(tmp_path, outcome):
    people = clinic().eval("bmi = bmi + age / 10").assign(w=np.tile([1, 2], 200))
    people.loc[:9, "bmi"] = people.loc[20:40, "age"] = np.nan
    study = {"outcome": outcome, "outcome_type": "continuous", "derived": {"double_bmi": "2 * bmi"}}
    association = {"exposure": "age", "subgroups": "smoker"}
    results, text = reported(
        tmp_path, people, association, {"weight": "w"}, True, predictors=["age", "site"], **study
    )
    complete = people.dropna().eval("double_bmi = 2 * bmi")
    fit = sm.WLS.from_formula(f"{outcome} ~ age + site", complete, weights=complete.w).fit()
    row = results.row("association", adjustment="full", term="per_unit")
    assert (row.measure, row.n) == ("difference", len(complete))
    assert row.estimate == pytest.approx(fit.params.age)
    mean = np.average(complete[outcome], weights=complete.w)
    assert results["outcome_mean"]["mean"].item() == pytest.approx(mean)
    assert not re.search("odds|controls|[Pp]revalence", text)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"models": ["lasso"]}, "'lasso' does not take a continuous outcome"),
        ({"ladder": {"rungs": {"a": "age", "b": "+ site"}}}, "ladder: this analysis does not take"),
        ({"cases": [1]}, "no cases or controls"),
        ({"outcome": "ill"}, "'ill' is a yes or no"),
        ({"association": {"exposure": "bmi"}}, "'bmi' is the outcome"),
        ({"outcome_type": "binary"}, "set `outcome_type: continuous`"),
    ],
)
def test_what_cannot_take_a_continuous_outcome_says_so(tmp_path, changes, message):
    study = {"outcome": "bmi", "outcome_type": "continuous", "predictors": ["age", "site"]}
    with pytest.raises(StudyError, match=message):
        intake_of(write_csv(tmp_path, clinic()), **study | changes)


def test_a_check_that_cannot_be_imputed_has_a_reason(tmp_path):
    people = clinic()
    people.loc[:30, "bmi"] = np.nan
    study = {"derived": {"obese": "bmi >= 30"}, "predictors": ["age", "bmi", "obese"]}
    _, text = reported(tmp_path, people, {"exposure": "age"}, **study)
    assert "These could not be checked: missing values imputed" in text
