"""The whole workflow on the simulated survey."""

import re

import pandas as pd
import pytest
from browser import calculated, opened
from running import ROOT, rheumrisk, table


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a demo")
    rheumrisk(folder, "demo", "--cores", 2)
    return folder


def tables(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("results/**/*.tsv")}


def planned(folder, *settings):
    arguments = [part for setting in settings for part in ("--set", setting)]
    output = rheumrisk(folder, "run", ROOT / "config/demo.yaml", "--dry-run", *arguments)
    return set(re.findall(r"rule (\w+):", output))


def test_the_report_opens_offline_and_says_that_it_is_simulated(folder):
    with opened(folder / "results/demo/report.html") as page:
        assert "These data are simulated" in page.inner_text("header")
        assert "test AUC" in page.inner_text("#findings")
        assert not re.search(r"\b(nan|None|inf)\b", page.text_content("main"))
        widths = page.eval_on_selector_all("img", "images => images.map(each => each.naturalWidth)")
    figures = list(folder.glob("results/demo/figures/*.svg"))
    assert len(figures) >= len(widths) >= 15
    assert min(widths) > 100
    assert all("SIMULATED DATA" in path.read_text() for path in figures)


def test_every_term_and_test_of_interaction_is_in_the_page_and_the_workbook(folder):
    out = folder / "results/demo"
    sheets = pd.read_excel(out / "tables.xlsx", None, header=None, engine="openpyxl")
    with opened(out / "report.html") as page:
        for name, caption in ("interactions", "Every test of"), ("reconstruction", "Every term"):
            labels = table(out / f"tables/{name}.tsv").label
            exhibit = page.locator("figure", has_text=caption)
            assert exhibit.locator("td:first-child").all_text_contents() == labels.tolist()
            assert set(labels) <= set(sheets[exhibit.get_attribute("data-label")][0])
            page.evaluate("id => location.hash = id", exhibit.get_attribute("id"))
            exhibit.get_by_role("searchbox").fill(labels.iloc[-1])
            assert labels.iloc[-1] in exhibit.locator("td:first-child:visible").all_inner_texts()
    assert (out / "report.html").stat().st_size < 5e6
    assert len(list(out.glob("figures/*.pdf"))) == len(list(out.glob("figures/*.png")))
    assert {"TRIPOD+AI", "STROBE"} <= set(sheets)


def test_the_selected_model_finds_the_planted_signal(folder):
    rows = table(folder / "results/demo/tables/performance.tsv").set_index(["model", "sample"])
    assert rows.auc_low["famd_ga", "test"] > 0.75


def test_the_planted_interaction_is_found_and_no_other(folder):
    tests = table(folder / "results/demo/tables/interactions.tsv")
    assert tests.term[tests.confirmed].tolist() == ["bmi:smoking"]
    shrunk = table(folder / "results/demo/tables/interaction_effects.tsv").set_index("term")
    assert 1 < shrunk.odds_ratio["bmi:smoking"] < tests.odds_ratio[0]


def test_the_calculator_asks_the_surveys_questions_and_agrees_with_predict(folder):
    # Past the survey's top codes, and with a half hour to round.
    person = {"age": 91, "bmi": 33.3, "sleep": 6.5, "ipr": 7, "systolic": 141}
    chosen = {"male": "0", "ethnicity": "black", "diabetes": "1", "gout": "0", "smoking": "1"}
    pd.DataFrame([person | chosen | {"phq": 18}]).to_csv(folder / "one.csv", index=False)
    rheumrisk(folder, "predict", "results/demo/model.json", "one.csv", "-o", "risk.tsv")
    with opened(folder / "results/demo/report.html") as page:
        assert "at least 100 cigarettes" in page.inner_text("#calculator")
        assert "not a diagnosis" in page.inner_text("#calculator")
        found = calculated(page, person | chosen | {"phq": "2"})
        assert "Age: ×" in page.inner_text("#drivers")
        assert calculated(page, {"bmi": 250}) is None
        assert "BMI must be from" in page.inner_text("#risk")
    assert found == pytest.approx(table(folder / "risk.tsv").iloc[0, 1:4].tolist(), abs=1e-9)


def test_a_second_run_does_nothing(folder):
    assert "Nothing to be done" in rheumrisk(folder, "demo")


def test_a_changed_setting_reruns_only_what_it_affects(folder):
    assert planned(folder, "search.ranks=2") <= {"write_report", "all"}
    later = planned(folder, "posterior.draws=700")
    assert "sample_posterior" in later
    assert not later & {"read_nhanes", "project", "search_generations"}
    assert {"select_cohort", "search_generations"} <= planned(folder, "controls=null")


@pytest.mark.slow
def test_the_same_seed_gives_the_same_tables(folder, tmp_path):
    rheumrisk(tmp_path, "demo", "--cores", 3)
    assert tables(tmp_path) == tables(folder)
