"""Deaths from NHANES's linked mortality files."""

import gzip

import pytest
from running import ROOT

from rheumrisk.cohort.steps import select_nhanes_cohort
from rheumrisk.config import parse_study, read_settings
from rheumrisk.errors import StudyError
from rheumrisk.nhanes.listing import list_catalogue
from rheumrisk.nhanes.reading import read_nhanes
from rheumrisk.nhanes.simulate import write_simulated_survey

FILE = "NHANES_2007_2008_MORT_2019_PUBLIC"


def study_of(nhanes=None, **changes):
    settings = {
        "data": {"nhanes": {"cycles": ["2007-2008"]} | (nhanes or {})},
        "outcome": "death",
        "follow_up": {"horizons": [5]},
        "predictors": ["age", "male"],
        "models": [],
    }
    return parse_study(settings | changes)


def cohort_files(study, folder):
    read = read_nhanes(study.catalogue, str(folder))
    return select_nhanes_cohort(
        **read, definition=study.definition, external_cycles=[], subgroups=[], seed=1
    )


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    write_simulated_survey(folder := tmp_path_factory.mktemp("survey"), ["2007-2008"], seed=1)
    return folder


def test_a_cause_of_death_has_the_others_competing_and_starts_at_the_examination(nhanes_folder):
    lines = gzip.decompress((nhanes_folder / f"{FILE}.dat.gz").read_bytes()).decode().splitlines()
    expected = {
        line[:6].strip(): (line[15] == "1") * (1 if line[16:19] == "002" else 2) + int(months) * 1j
        for line in lines
        if line[14] == "1" and (months := line[45:48].strip()) != "."
    }
    files = cohort_files(study_of(outcome="cancer_death"), nhanes_folder)
    cohort = files["cohort"].set_index("id")
    found = cohort["outcome:status"] + (12 * cohort["outcome:time"]).round() * 1j
    assert found.to_dict() == expected
    flow = files["flow"].set_index("step").excluded
    assert flow["Under 18"] == sum(line[14] == "2" for line in lines)
    assert flow["Not examined"] > flow["Not eligible for linkage to deaths"] > 0
    assert files["description"].follow_up.competing == "death from another cause"


@pytest.mark.slow
def test_the_cohorts_are_those_that_r_builds_from_the_same_files(nhanes_folder):
    settings = read_settings(ROOT / "config/mortality-association.yaml", ["missing=exclude"])
    del settings["association"]
    cycles = [f"{year}-{year + 1}" for year in range(2005, 2016, 2)]
    adults = study_of({"cycles": cycles}, include="age >= 20")
    for study, counts in ((parse_study(settings), [23_060, 1659]), (adults, [32_862, 4082])):
        status = cohort_files(study, nhanes_folder)["cohort"]["outcome:status"]
        assert [len(status), status.sum()] == counts


def test_all_cycles_are_those_with_mortality():
    cycles = list(study_of({"cycles": "all"}).catalogue.cycles)
    assert cycles == [f"{year}-{year + 1}" for year in range(1999, 2018, 2)]


def test_a_study_of_another_outcome_reads_no_deaths():
    plan = study_of(outcome="diabetes", follow_up=None).catalogue
    assert not plan.mortality_files


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"nhanes": {"cycles": "2017-2020"}}, "no linked mortality file.*Use 2017-2018"),
        ({"nhanes": {"external_cycles": "2021-2023"}}, "2021-2023 has no linked mortality"),
        ({"follow_up": None}, "'death' needs `follow_up`"),
        ({"outcome": "diabetes"}, "Only these outcomes do: death, heart_death, cancer_death"),
        ({"follow_up": {"horizons": 60}}, "at most 13 years of follow-up, not 60"),
        ({"follow_up": {"horizons": 5, "unit": "months"}}, "follow_up.unit: it is for a table"),
        ({"predictors": ["heart_death"]}, "A death can only be the `outcome`"),
        ({"controls": "alive"}, "controls: in NHANES"),
    ],
)
def test_what_cannot_be_followed_is_refused_before_any_job(changes, message):
    with pytest.raises(StudyError, match=message):
        study_of(**changes)


def test_the_simulated_survey_has_deaths_and_says_that_they_are_simulated(simulated):
    files = cohort_files(study_of(outcome="heart_death"), simulated)
    assert files["description"].simulated
    assert set(files["cohort"]["outcome:status"]) == {0, 1, 2}
    assert (files["cohort"].weight > 0).all()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[: 50 * 2000], "lacks 500 of its cycle's 2,500 people"),
        (lambda content: content[:-20], "line 2500 is not as in a linked mortality file"),
        (lambda content: content + content[:50], "exactly one row for each SEQN"),
    ],
)
def test_a_damaged_file_is_refused(simulated, tmp_path, damage, message):
    (tmp_path / "DEMO_E.xpt").write_bytes((simulated / "DEMO_E.xpt").read_bytes())
    (tmp_path / f"{FILE}.dat").write_bytes(damage((simulated / f"{FILE}.dat").read_bytes()))
    with pytest.raises(StudyError, match=message):
        cohort_files(study_of(), tmp_path)


def test_the_deaths_are_listed_among_the_variables():
    listed = [line.split()[0] for line in list_catalogue("mortality") if line]
    assert listed[:3] == ["death", "heart_death", "cancer_death"]
