"""Variables that a study names as CDC does, read through made-up codebook pages."""

import numpy as np
import pytest
import yaml
from codebook_pages import YES_NO, variable, write_demographics, write_table, write_with_page

from rheumrisk.errors import StudyError
from rheumrisk.nhanes.listing import list_catalogue
from rheumrisk.nhanes.plan import cdc_columns, is_variable, plan_survey
from rheumrisk.nhanes.reading import read_nhanes
from rheumrisk.nhanes.settings import Nhanes
from rheumrisk.nhanes.weights import require_everyone_eligible

CYCLES = {"I": "2015-2016", "J": "2017-2018"}
RANGE = "Range of Values"
BLANK = np.nan


@pytest.fixture
def folder(tmp_path):
    for letter in CYCLES:
        write_demographics(tmp_path, f"DEMO_{letter}")
    return tmp_path


def read(folder, name, letters="J", pasted=""):
    text = f"data:\n  nhanes:\n    cycles: {[CYCLES[each] for each in letters]}\n"
    text += f"    variables:\n{pasted}" if pasted else ""
    nhanes = Nhanes.model_validate(yaml.safe_load(text)["data"]["nhanes"])
    result = read_nhanes(plan_survey(nhanes, [name]), str(folder))
    return result["survey"], result["catalogue"]


def read_by_pasting(folder, name, reason, letters="J"):
    with pytest.raises(StudyError, match=reason) as refusal:
        read(folder, name, letters)
    return read(folder, name, letters, str(refusal.value).partition("variables:\n")[2])[0]


def test_a_number_gets_its_label_unit_and_top_code_and_loses_its_refusals(folder):
    codes = [((0, 600), RANGE), (900, "900 or more"), (7777, "Refused"), (9999, "Don't know")]
    sitting = variable([0, 600, 900, 7777, 9999], codes, "Sitting (minutes)")
    write_with_page(folder, "PAQ_J", PAD680=sitting)
    survey, known = read(folder, "PAD680")
    assert survey.PAD680[:5].tolist() == pytest.approx([0, 600, 900, BLANK, BLANK], nan_ok=True)
    found = known.concepts["PAD680"].variable("PAD680")
    assert (found.label, found.unit, found.top, found.kind) == ("Sitting", "minutes", 900, "number")


@pytest.mark.parametrize(
    ("codes", "kind", "expected"),
    [
        (YES_NO, "binary", [1, 0]),
        ([(1, "No"), (2, "Yes"), (9, "DON’T KNOW")], "binary", [0, 1]),  # noqa: RUF001
        ([(1, "Very good, or"), (2, "Poor?"), (9, "Refused")], "factor", ["very_good", "poor"]),
    ],
)
def test_answers_are_read_by_their_words(folder, codes, kind, expected):
    write_with_page(folder, "HUQ_J", HUQ010=variable([1, 2, 9], codes))
    survey, known = read(folder, "HUQ010")
    assert survey.HUQ010[:2].tolist() == expected
    assert survey.HUQ010[2::3].isna().all()
    assert known.concepts["HUQ010"].variable("HUQ010").kind == kind


@pytest.mark.parametrize(
    ("codes", "reason"),
    [
        ([((0, 7777), RANGE)], "7777, which looks like a refusal"),
        ([((0, 60), RANGE), (7777, "More than an hour")], "7777, More than an hour"),
    ],
)
def test_a_code_among_numbers_is_never_a_value(folder, codes, reason):
    write_with_page(folder, "PAQ_J", PAD680=variable([0, 60, 7777], codes))
    assert read_by_pasting(folder, "PAD680", reason).PAD680.max() == 60


@pytest.mark.parametrize("skip_to", ["End of Section", ""])
def test_a_skip_is_refused_whether_or_not_the_page_states_it(folder, skip_to):
    write_with_page(
        folder,
        "SMQ_J",
        SMQ020=variable([1, 1, 2], [(1, "Yes"), (2, "No", skip_to)]),
        SMQ040=variable([1, 2, BLANK], YES_NO),
    )
    survey = read_by_pasting(folder, "SMQ040", r"skipped when SMQ020 is 2 \(No\)")
    assert survey.SMQ040[:3].tolist() == ["yes", "no", "not_asked"]


def test_blanks_that_nothing_in_the_table_explains_are_refused(folder):
    write_with_page(folder, "SMQ_J", SMQ040=variable([1, 2, BLANK], YES_NO))
    assert read_by_pasting(folder, "SMQ040", "blank for 33%").SMQ040.count() == 134


def test_codes_that_swap_between_cycles_are_refused_and_the_definition_aligns_them(folder):
    write_with_page(folder, "HUQ_I", HUQ010=variable([1, 1, 2], [(1, "Good"), (2, "Poor")]))
    write_with_page(folder, "HUQ_J", HUQ010=variable([2, 2, 1], [(1, "Poor"), (2, "Good")]))
    survey = read_by_pasting(folder, "HUQ010", "1 is 'Good' in 2015-2016 and 'Poor' in 2017", "IJ")
    assert survey.HUQ010.eq("good").groupby(survey.cycle).sum().tolist() == [134, 134]


def test_top_codes_that_differ_are_refused_and_the_definition_takes_the_lower(folder):
    for letter, top in (("I", 85), ("J", 80)):
        codes = [((0, top - 1), RANGE), (top, f"{top} or more")]
        write_with_page(folder, f"PAQ_{letter}", PAD680=variable([0, top - 1, top], codes))
    assert read_by_pasting(folder, "PAD680", "top-coded at 80", "IJ").PAD680.max() == 80


def test_units_that_differ_are_refused_but_not_their_spellings(folder):
    def write(earlier_unit):
        for letter, unit in (("I", earlier_unit), ("J", "ug/L")):
            ferritin = variable([1, 9], [((1, 9), RANGE)], f"Ferritin ({unit})")
            write_with_page(folder, f"FERTIN_{letter}", LBXFER=ferritin)

    for same in ("&micro;g/l", "ng/mL"):
        write(same)
        assert read(folder, "LBXFER", "IJ")[0].LBXFER.count() == 400
    write("mg/dL")
    with pytest.raises(StudyError, match="mg/dL in 2015-2016, ug/L in 2017-2018"):
        read(folder, "LBXFER", "IJ")


def test_several_rows_a_person_are_refused(folder):
    medicines = variable(["ASPIRIN", "INSULIN", "ASPIRIN"], [("NAME", "Value was recorded")])
    write_with_page(folder, "RXQ_RX_J", ids=[1, 1, 2], RXDDRUG=medicines)
    assert read_by_pasting(folder, "RXDDRUG", "several rows a person").RXDDRUG.sum() == 2


def test_a_page_of_another_release_or_none_is_named(folder):
    write_with_page(folder, "HUQ_J", HUQ010=variable([1, 2], YES_NO))
    write_table(folder, "HUQ_J", {"HUQ010": [1, 1, 1, 2]})
    with pytest.raises(StudyError, match="file has 150 rows with 1, and the page 100"):
        read(folder, "HUQ010")
    page = folder / "HUQ_J.htm"
    page.write_text(page.read_text()[:-40])
    with pytest.raises(StudyError, match="not a whole codebook page"):
        read(folder, "HUQ010")
    page.unlink()
    with pytest.raises(StudyError, match=r"has no HUQ_J\.htm.*2017/DataFiles/HUQ_J\.htm"):
        read(folder, "HUQ010")


def test_people_whom_a_variable_does_not_cover_are_refused(folder):
    asked = [n for n in range(1, 201) if n % 2 == 0 and 20 + (n - 1) % 50 <= 49]
    ferritin = variable([1, 9], [((1, 9), RANGE)], target="Females only 12 YEARS - 49 YEARS")
    write_with_page(folder, "FERTIN_J", ids=asked[1:], LBXFER=ferritin)
    survey, _ = read(folder, "LBXFER")
    require_everyone_eligible(survey[(survey.male == 0) & (survey.age <= 49)])
    with pytest.raises(StudyError, match=r"covers only females aged 12 to 49.* for 140 of"):
        require_everyone_eligible(survey)


def test_catalogued_names_need_no_index(folder, monkeypatch):
    for module in ("plan", "index"):
        monkeypatch.setattr(f"rheumrisk.nhanes.{module}.index", None)
    write_table(folder, "BMX_J", {"BMXBMI": 25})
    assert read(folder, "bmi")[0].bmi.mean() == 25
    assert not is_variable(Nhanes(), "mistyped")


def test_two_names_for_one_measurement_share_a_column():
    assert cdc_columns(Nhanes(), "LBDTCSI") & cdc_columns(Nhanes(), "LBXTC")
    assert cdc_columns(Nhanes(), "MCQ190") & cdc_columns(Nhanes(), "arthritis_type")


def test_real_values_are_the_same_by_either_name(nhanes_folder):
    pairs = {"LBXSCR": "creatinine", "BMXBMI": "bmi", "SMQ020": "smoking"}
    nhanes = Nhanes(cycles=["2005-2006", "2017-2018"])
    survey = read_nhanes(plan_survey(nhanes, [*pairs, *pairs.values()]), str(nhanes_folder))[
        "survey"
    ]
    for cdc, ours in pairs.items():
        assert survey[cdc].tolist() == pytest.approx(survey[ours].tolist(), nan_ok=True)


def test_the_search_shows_cycles_tables_and_weights():
    (found,) = (lines for lines in list_catalogue("lead urine") if lines.startswith("URXUPB "))
    assert "UM, weight WTSA2YR: 2013-2014, 2015-2016, 2017-2018" in found
    assert any(lines.startswith("LBXTC ") for lines in list_catalogue("tchol_j"))
    assert any(lines.startswith("egfr ") and "= " in lines for lines in list_catalogue(""))
    with pytest.raises(StudyError, match="mentions 'zzzz'"):
        list_catalogue("zzzz")
