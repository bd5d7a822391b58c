"""A scan of a user's table: its estimates, its log, and what its report may show."""

import html
import re

import numpy as np
import pandas as pd
import pytest
import yaml
from running import ROOT, rheumrisk, table
from scan_study import DESIGN, check_ready_study, panel, scanned, statuses, table_study
from scipy.stats import false_discovery_control

from rheumrisk.analyses.scan import figures
from rheumrisk.analyses.scan.report import template_values
from rheumrisk.analyses.scan.results import scan_table
from rheumrisk.config import parse_study
from rheumrisk.errors import StudyError
from rheumrisk.presentation.theme import draw_figure
from rheumrisk.report.data import report_data
from rheumrisk.report.environment import template_environment
from rheumrisk.store import write_file

FROM_R = table(ROOT / "tests/reference/scan.tsv").set_index(["source", "variable"])
NUMBERS = ["estimate", "low", "high", "p"]
OUTCOMES = {
    "binary": {"outcome": "ill"},
    "continuous": {"outcome": "pressure", "outcome_type": "continuous"},
    "time_to_event": {"outcome": "died", "follow_up": {"time": "years", "horizons": [5]}},
}
SECRET = "Tiny Village"


def assert_as_in_r(row, source, variable):
    expected = FROM_R.loc[source, variable][NUMBERS].tolist()
    assert row[NUMBERS].tolist() == pytest.approx(expected, rel=2e-5)


@pytest.fixture(scope="module")
def survey_scan(tmp_path_factory):
    scan = {"vibration": {"among": ["bmi", "smoker", "diet"], "top": 3}}
    people = panel().drop(columns=["pressure", "died", "years"])
    return scanned(table_study(tmp_path_factory.mktemp("scan"), people, scan, DESIGN))


def test_estimates_are_those_of_svyglm(survey_scan):
    tests = survey_scan["scan"].set_index(["variable", "term"])
    for variable, term in (("planted", "per_sd"), ("drinks", "per_sd"), ("diet", "fish")):
        assert_as_in_r(tests.loc[variable, term], "binary", variable)
        assert tests.n[variable, term] == FROM_R.n["binary", variable]
    assert tests["transform"].groupby("variable").first().to_dict() == dict.fromkeys(
        ["bmi", "bystander", "diet", "noise", "smoker"], "none"
    ) | {"drinks": "log", "planted": "log"}


@pytest.mark.parametrize("variable", ["drinks", "diet", "smoker"])
def test_a_ready_study_repeats_the_scans_estimate(survey_scan, variable):
    check_ready_study(survey_scan, variable)


@pytest.mark.parametrize("kind", ["continuous", "time_to_event"])
def test_other_outcomes_have_rs_estimate_and_their_ready_studys(tmp_path, kind):
    scan = {"variables": ["planted", "years", "died"], "vibration": {"among": "smoker", "top": 1}}
    made = scanned(table_study(tmp_path, panel(), scan, DESIGN, **OUTCOMES[kind]))
    row = made["scan"].set_index("variable").loc["planted"]
    assert_as_in_r(row, kind, "planted")
    assert made["scan_vibration_models"].estimate[0] == pytest.approx(row.estimate)
    check_ready_study(made, "planted")
    if kind == "time_to_event":
        assert statuses(made)["years"] == statuses(made)["died"] == "part of the outcome"


def test_vibration_fits_every_subset_on_the_same_people(survey_scan):
    models = survey_scan["scan_vibration_models"].query("variable == 'planted'")
    assert len(models) == models.adjusters.nunique() == 8
    assert_as_in_r(models.set_index("adjusters").loc["smoker; diet"], "vibration", "smoker; diet")
    summary = survey_scan["scan_vibration"].set_index("variable")
    assert summary.n["planted"] == FROM_R.n["vibration", "smoker; diet"]
    assert summary.significance_survives.to_dict() == {
        "planted": True, "bmi": True, "bystander": False,
    }  # fmt: skip
    # An exposure is not adjusted for itself, and asking for vibration costs the scan nobody.
    assert summary.models["bmi"] == 4
    assert survey_scan["scan"].set_index("variable").n["noise"] == 1500


def test_the_log_says_what_became_of_every_column(tmp_path):
    people, random = (
        panel(600).drop(columns=["pressure", "died", "years"]),
        np.random.default_rng(1),
    )
    added = {
        "planted_si": (people.planted * 88.42, "a copy of another variable"),
        "never_smoked": (people.smoker == "no", "a copy of another variable"),
        "age_in_months": (people.age * 12, "an adjuster"),
        "region": (people.site.map({"North": "b", "South": "c", "East": "a"}), "an adjuster"),
        "diagnosis": (people.ill.map({0: "none", 1: "arthritis"}), "part of the outcome"),
        "severity": (people.ill * random.uniform(1, 9, 600), "part of the outcome"),
        "sample_id": (random.permutation(600), "not an exposure"),
        "visit": (pd.date_range("2020-01-01", periods=600).astype(str), "not an exposure"),
        "WTSAF2YR": (random.uniform(1, 9, 600), "not an exposure"),
        "rescaled": (people.w / people.w.mean(), "not an exposure"),
        "lead_comment": (random.integers(0, 2, 600), "not an exposure"),
        "swab": (random.choice(["negative", "Inadequate"], 600, p=[0.7, 0.3]), "too sparse"),
        "empty": (np.nan, "too sparse"),
        "constant": (3, "too sparse"),
        "rare": (np.arange(600) < 8, "too sparse"),
        "seldom_measured": (
            np.where(np.arange(600) < 30, random.normal(size=600), np.nan),
            "too sparse",
        ),
        "typed": (
            np.where(np.arange(600) == 7, "<0.1", random.random(600).round(4)),
            "needs a definition",
        ),
        "Odd: name (mg/L)": (np.append(9999, random.lognormal(size=599)), "tested"),
    }
    people = people.assign(**{name: values for name, (values, _) in added.items()})
    made = scanned(table_study(tmp_path, people, data=DESIGN))
    expected = dict.fromkeys(people, "tested") | {name: each[1] for name, each in added.items()}
    expected |= dict.fromkeys(["patient", *DESIGN.values()], "not an exposure")
    expected |= {"age": "an adjuster", "site": "an adjuster", "ill": "part of the outcome"}
    assert statuses(made) == expected
    assert len(made["scan_log"]) == people.shape[1]
    check_ready_study(made, "Odd: name (mg/L)")


def test_a_planted_exposure_is_found_and_replicates_and_a_reversed_one_does_not(tmp_path):
    other = panel(seed=1).drop(columns="drinks")
    other.assign(bystander=-other.bystander).to_csv(tmp_path / "other.csv", index=False)
    scan = {"variables": ["planted", "bystander", "noise", "drinks"]}
    made = scanned(table_study(tmp_path, panel(), scan, {"external": str(tmp_path / "other.csv")}))
    tests = made["scan"].set_index("variable")
    assert tests.q.tolist() == pytest.approx(false_discovery_control(tests.p))
    assert set(tests.query("q < 0.05").index) == {"planted", "bystander"}
    assert tests.external_q["bystander"] < 0.05
    assert tests.replicated.dropna().to_dict() == {
        "planted": True,
        "bystander": False,
        "noise": False,
    }


def test_replication_is_corrected_over_the_findings():
    tests = [
        {"variable": f"v{n}", "measure": "difference", "estimate": 0.5, "external_estimate": 1.5}
        | {"cautious_p": p, "external_p": external, "external_cautious_p": external}
        for n, (p, external) in enumerate([(1e-6, 0.01), (1e-5, 0.04), (1e-4, 0.9), (0.8, 1e-9)])
    ]
    assert scan_table(tests).replicated.tolist() == [True, False, False, False]


def test_a_study_that_imputes_is_scanned_on_each_tests_complete_cases(tmp_path):
    changes = {"missing": "impute", "predictors": ["age", "bmi", "planted"]}
    changes["derived"] = {"ratio": "bystander / (drinks + 1)"}
    notes = {"columns": {"noise": {"label": "Noise"}, "diet": {"reference": "fish"}}}
    scan = {"variables": ["noise", "ratio"], "adjust": ["age", "bmi"]}
    made = scanned(table_study(tmp_path, panel(500), scan, notes, **changes))
    assert set(made["scan"].n) == {panel(500).bmi.count()}
    check_ready_study(made, "ratio")


@pytest.mark.parametrize(
    ("scan", "data", "message"),
    [
        ({"variables": ["plantde"]}, {}, "scan.variables: .*Did you mean 'planted'"),
        ({}, {"columns": {"nosie": {"missing": 9}}}, "data.columns: .*Did you mean 'noise'"),
        ({"variables": ["age"]}, {}, r"none of the 1 variables .* \(an adjuster\)"),
        ({"vibration": {"among": list("abcdefghijklmn")}}, {}, "at most 13"),
    ],
)
def test_a_scan_that_cannot_work_is_refused_with_its_cause(tmp_path, scan, data, message):
    with pytest.raises(StudyError, match=message):
        scanned(table_study(tmp_path, panel(200), scan, data))


def test_the_report_shows_no_small_group(tmp_path):
    people = panel(900)[["patient", "age", "site", "planted", "noise", "ill"]]
    town = np.where(np.arange(900) % 2, "Big Town", "Other Town").astype(object)
    town[[*people.index[people.ill == 1][:19], *people.index[people.ill == 0][:8]]] = SECRET
    people = people.assign(town=town, noise=people.noise.mask(people.index < 3), note="1")
    people.loc[5, "note"] = SECRET
    scan = {"vibration": {"among": "age", "top": 2}}
    settings = table_study(tmp_path, people, scan, {"smallest_cell": 10})
    made, study = scanned(settings), parse_study(settings)
    assert made["scan"].set_index("term").q[SECRET] < 0.05
    assert SECRET in made["scan_vibration"].term.tolist()

    endings = {"description": "json", "eligible": "parquet", "cohort": "parquet"}
    paths = {name: tmp_path / f"{name}.{endings.get(name, 'tsv')}" for name in made}
    for name, path in paths.items():
        write_file(made[name], str(path))
    results, environment = report_data(paths), template_environment()
    environment.globals |= template_values(study, results) | {"study": study, "results": results}
    environment.globals["about"] = results.description
    page = "".join(
        environment.get_template(f"scan/{n}.html").render() for n in ("scan", "findings")
    )
    text = html.unescape(re.sub("<[^>]+>", " ", page))
    for draw in (figures.scan_volcano, figures.scan_vibration):
        drawn = draw_figure(draw, results).findobj(lambda each: hasattr(each, "get_text"))
        text += " ".join(each.get_text() for each in drawn)
    assert "chosen_from: 3" in text
    assert not re.search(rf"{SECRET}|\b(897|nan|None|inf)\b", text)


@pytest.mark.slow
def test_the_workflow_writes_a_report_and_studies_that_run(tmp_path):
    scan = {
        "variables": ["planted", "noise"],
        "adjust": [],
        "vibration": {"among": "age", "top": 1},
    }
    settings = table_study(tmp_path, panel(500), scan, results="out")
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(settings))
    rheumrisk(tmp_path, "run", "study.yaml")
    assert "1 of 2 scanned variables" in (tmp_path / "out/report.html").read_text()
    assert table(tmp_path / "out/tables/scan_vibration.tsv").significance_survives.item()
    rheumrisk(tmp_path, "run", "out/scan/studies/planted.yaml", "association")
    theirs = table(tmp_path / "results/ill-planted/tables/association.tsv").set_index("term")
    ours = table(tmp_path / "out/tables/scan.tsv").set_index("variable")
    assert ours.estimate["planted"] == pytest.approx(theirs.estimate["per_sd"])
