"""The report's calculator, typed into key by key in a real browser."""

from pathlib import Path

import pandas as pd
import pytest
from browser import calculated, field_of, message_at, opened, type_into
from screening_study import PERSON, description, fitted_model

from rheumrisk import predict_table
from rheumrisk.pipeline import calculator_step
from rheumrisk.report.environment import template_environment

TYPED = PERSON | {"phq": 1, "any_limitation": ""}


def rendered(template, **values):
    return template_environment().from_string(template).render(**values)


def write_calculator(model, path):
    path.write_text(calculator_step.write_calculator(model), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def browser_page(tmp_path_factory):
    path = write_calculator(fitted_model("products"), tmp_path_factory.mktemp("page") / "a.html")
    with opened(path) as page:
        yield page


@pytest.fixture
def page(browser_page):
    browser_page.reload()
    calculated(browser_page, TYPED)
    return browser_page


def expected(without=(), **changes):
    person = pd.DataFrame([PERSON | changes]).drop(columns=list(without))
    found = predict_table(fitted_model("products"), person).iloc[0, 1:4].tolist()
    return pytest.approx(found, abs=1e-9)


def test_typed_numbers_mean_what_they_say_or_are_refused_at_their_field(page):
    income = field_of(page, "ipr")
    assert calculated(page, {"ipr": "1,5"}) == expected(ipr=1.5)
    assert message_at(income) == "Read as 1.5."
    income.hover()
    page.mouse.wheel(0, 300)
    assert income.input_value() == "1,5"
    for text, words in [("1,500", "1500 or 1.500"), ("1 5", "a number"), ("0x2", "a number")]:
        assert calculated(page, {"ipr": text}) is None
        assert words in message_at(income)
    assert calculated(page, {"ipr": 7, "sleep": "6.5"}) == expected(ipr=5, sleep=7)
    assert "Counted as 5" in message_at(income)
    assert "Rounded to 7" in message_at(field_of(page, "sleep"))


def test_us_units_are_converted_and_bmi_is_worked_out(page):
    assert calculated(page, {"height": 70, "waist": 40, "bmi": ""}) is None
    assert "If it is in US units" in message_at(field_of(page, "height"))
    page.select_option("[data-role=units]", "us")
    type_into(page.locator("[data-role=weight]"), 200)
    metric = expected(height=177.8, waist=101.6, bmi=90.718474 / 1.778**2)
    assert calculated(page, {}) == metric
    assert calculated(page, {"height": "5'10\""}) == metric
    assert "BMI of 28.7" in message_at(field_of(page, "bmi"))
    assert calculated(page, {"bmi": 35}) is None


def test_blanks_get_the_interval_that_predict_gives(page):
    items = {f"phq_{number}": 2 for number in range(1, 9)} | {"phq_9": None}
    found = calculated(page, {"phq": [2] * 8 + [""], "waist": "", "ethnicity": ""})
    assert found == expected(without=["phq"], waist=None, ethnicity=None, **items)
    assert "Waist, part of PHQ-9, Ethnicity" in page.inner_text("#risk")
    assert calculated(page, dict.fromkeys(["bmi", "height", "sleep", "ipr"], "")) is None
    assert "Too little is known" in page.inner_text("#risk")


def test_a_difficulty_under_60_needs_a_limitation(page):
    assert calculated(page, {"kneeling_difficulty": 2}) is None
    assert "Limited in any activity" in message_at(field_of(page, "kneeling_difficulty"))
    assert calculated(page, {"any_limitation": 0}) == expected(kneeling_difficulty=0)
    assert calculated(page, {"age": 60}) == expected(kneeling_difficulty=2, age=60)
    limited = {"age": 45, "any_limitation": 1}
    assert calculated(page, limited) == expected(kneeling_difficulty=2, **limited)


def test_the_page_is_labelled_simulated_and_holds_no_count_or_source(page):
    model = fitted_model("products")
    assert page.title().startswith("Simulated data")
    assert "fitted on simulated data" in page.inner_text(".warning")
    assert model.applies_to.n_cases
    assert "n_cases" not in page.content()
    assert model.applies_to.source not in page.content()


def test_clear_empties_the_answers_and_the_result_and_keeps_the_units(page):
    page.select_option("[data-role=units]", "us")
    page.get_by_role("button", name="Clear").click()
    fields = page.locator("#answers [name]")
    assert set(fields.evaluate_all("all => all.map(each => each.value)")) == {""}
    assert page.input_value("[data-role=units]") == "us"
    assert calculated(page, {}) is None
    assert page.inner_text(".answer").strip() == "Answer the questions to see a result."


@pytest.mark.parametrize("restores", [False, True])
def test_the_result_follows_the_fields_after_back(page, restores):
    if restores:
        # Some browsers restore the fields whatever the form asks for.
        path = Path(page.url.removeprefix("file://"))
        path.write_text(path.read_text().replace(' autocomplete="off"', ""))
        page.reload()
        calculated(page, TYPED)
    page.goto("about:blank")
    page.go_back()
    page.evaluate("new Promise(done => setTimeout(done, 50))")
    assert field_of(page, "age").input_value() == ("45" if restores else "")
    assert calculated(page, {}) == (expected() if restores else None)


def test_the_findings_name_each_kind_of_change_of_measurement():
    changes = {
        "instrument_changes": {"a": "old, then new", "b": "old, then new"},
        "external_instrument_changes": {"c": "training: old; external: new"},
        "bridged": {"d": "converted"},
    }
    about = description().model_copy(update={"unused_cycles": []})
    template = '{% include "description/caveats.html" %}'
    own, external, bridged = rendered(
        template, about=about.model_copy(update=changes), results=["model"]
    ).split("<li>")[1:]
    assert "a, b (old, then new)" in own
    assert "c (training: old; external: new)" in external
    assert "d (converted)" in bridged
    assert not rendered(template, about=about).strip()
