"""The catalogue against CDC's files, its codebooks and published figures."""

import gzip
import hashlib

import numpy as np
import pandas as pd
import pytest
from studies import only

from rheumrisk.nhanes.catalogue import catalogue, known_checksums
from rheumrisk.nhanes.instruments import bridge_instruments
from rheumrisk.nhanes.reading import read_survey

CYCLES = list(catalogue().cycles)
# The 2000 census's people aged under 40, 40 to 59, and 60 and over.
FROM_20 = [77_670_618, 72_816_615, 45_363_752]
FROM_18 = [0.420263, 0.357202, 0.222535]


def concepts_of(cycle):
    return [name for name, each in catalogue().concepts.items() if cycle not in each.absent]


@pytest.fixture(scope="module")
def everything(nhanes_folder):
    """Every concept in every cycle. Reading stops at any value that a coding does not explain."""
    read = [read_survey(only([cycle], concepts_of(cycle)), str(nhanes_folder)) for cycle in CYCLES]
    return [pd.concat(parts, ignore_index=True) for parts in zip(*read, strict=True)]


@pytest.fixture(scope="module")
def survey(everything):
    return everything[0]


@pytest.fixture(scope="module")
def adults(survey):
    return survey[(survey.age >= 20) & (survey.weight > 0)]


def test_the_checksums_are_those_of_the_real_files(nhanes_folder):
    for name, checksum in known_checksums().items():
        extension = "dat" if "MORT" in name else "xpt"
        content = gzip.decompress((nhanes_folder / f"{name}.{extension}.gz").read_bytes())
        assert hashlib.sha256(content).hexdigest() == checksum, name


def test_every_file_is_verified_but_one_that_has_no_original(everything):
    files = everything[1]
    assert files.file[files.status != "verified"].tolist() == ["DEMO"]


def test_every_concept_has_values_in_the_cycles_that_claim_it(adults):
    known = adults.groupby("cycle").count() > 500
    for cycle in CYCLES:
        assert known.loc[cycle, concepts_of(cycle)].all(), cycle


def test_no_concept_is_absent_from_a_cycle_that_has_its_variables(nhanes_folder):
    index = pd.read_csv(nhanes_folder / "index/variables.tsv.xz", sep="\t", quoting=3, dtype=str)
    listed = set(zip(index.TableName, index.Variable.str.upper(), strict=True))
    for name, concept in catalogue().concepts.items():
        for cycle in concept.absent:
            coding = concept.coding(cycle)
            file = catalogue().cycles[cycle].file.format(coding.table)
            assert (file, coding.columns[0]) not in listed, (name, cycle)


# Differences that are in CDC's own values, by the later cycle. The manual describes them.
EXPLAINED_JUMPS = {
    ("arthritis_type", "2001-2002"),
    ("globulin", "2003-2004"),
    ("albumin", "2015-2016"),
}


def test_no_concept_jumps_between_cycles_unless_its_instrument_changed(adults):
    """A swapped code, a refusal taken for a value, or another unit would show as a jump."""
    jumps = set()
    for name, concept in catalogue().concepts.items():
        cycles = [cycle for cycle in CYCLES if cycle not in concept.absent]
        if name in ("weight", "stratum"):
            continue
        people = adults[["cycle", "weight", name]].dropna()
        values = pd.get_dummies(people[name]) if concept.levels else people[[name]]
        totals = values.mul(people.weight, axis=0).groupby(people.cycle).sum()
        means = totals.div(people.weight.groupby(people.cycle).sum(), axis=0).loc[cycles]
        spreads = values.groupby(people.cycle).std().loc[cycles]
        instruments = pd.Series({c: catalogue().coding(name, c).instrument for c in cycles})
        # A quarter of a standard deviation, or one and a half with another instrument.
        allowed = np.where(instruments == instruments.shift(), 0.25, 1.5)
        smaller = np.minimum(spreads, spreads.shift())
        jumped = (means.diff().abs() / smaller).max(axis=1) > allowed
        jumps |= {(name, cycle) for cycle in jumped.index[jumped]}
    assert jumps == EXPLAINED_JUMPS


def test_age_has_one_top_code(survey):
    assert set(survey.groupby("cycle").age.max()) == {80}


def percent(people, outcome, cycles, standard=None):
    """The weighted prevalence of a catalogued outcome, or of a column of yes and no."""
    if isinstance(outcome, str):
        definition = catalogue().outcomes[outcome]
        people = people[people.age >= definition.youngest]
        outcome = definition.assign(people).map({"case": 1, "control": 0})
    people = people.assign(case=outcome).query("cycle in @cycles").dropna(subset="case")
    bands = np.digitize(people.age, [40, 60] if standard else [0])
    sums = (
        people.assign(cases=people.case * people.weight).groupby(bands)[["cases", "weight"]].sum()
    )
    return round(100 * np.average(sums.cases / sums.weight, weights=standard), 1)


def test_obesity_is_that_of_data_brief_360(adults):
    people = adults[(adults.pregnant == 0) & adults.bmi.notna()]
    assert percent(people, "obesity", ["2017-2018"], FROM_20) == 42.4
    assert percent(people, people.bmi >= 40, ["2017-2018"], FROM_20) == 9.2


def test_high_cholesterol_is_that_of_data_brief_363(adults):
    people = adults.dropna(subset="total_cholesterol")
    high = people.total_cholesterol >= 240
    assert percent(people, high, ["2015-2016", "2017-2018"], FROM_20) == 11.4


def test_depression_is_that_of_data_brief_303(adults):
    groups = adults, adults[adults.male == 1], adults[adults.male == 0]
    found = [percent(people, "depression", ["2013-2014", "2015-2016"]) for people in groups]
    assert found == [8.1, 5.5, 10.4]


def test_hypertension_is_that_of_data_brief_364(survey):
    people = survey[survey.pregnant == 0]
    people = people.assign(treated_hypertension=people.blood_pressure_medication)
    found = [
        percent(people, "any_hypertension", [cycle], FROM_18)
        for cycle in ("1999-2000", "2013-2014", "2017-2018")
    ]
    assert found == pytest.approx([47.0, 41.7, 45.4], abs=0.11)


def test_diabetes_and_gout_are_those_of_their_papers(adults):
    assert percent(adults, "any_diabetes", ["2003-2004", "2005-2006"]) == 9.6
    assert percent(adults, "gout", ["2015-2016"]) == 3.9


def bridged(survey, name, cycles, external=()):
    known = only([*cycles, *external], [name])
    people, changes = bridge_instruments(survey[survey.cycle.isin(known.cycles)], known, external)
    return people.set_index(people.id.astype(float)), changes


def raw(folder, file, column):
    return pd.read_sas(folder / f"{file}.xpt.gz", format="xport").set_index("SEQN")[column].dropna()


@pytest.mark.parametrize(
    ("cycle", "file", "column", "slope", "intercept"),
    [
        ("1999-2000", "LAB18", "LBXSCR", 1.013, 0.147),
        ("2001-2002", "L40_B", "LBDSCR", 1, 0),
        ("2005-2006", "BIOPRO_D", "LBXSCR", 0.978, -0.016),
    ],
)
def test_creatinine_is_standardised_even_in_a_single_cycle(
    survey, nhanes_folder, cycle, file, column, slope, intercept
):
    measured = raw(nhanes_folder, file, column)
    standardised = slope * measured + intercept
    people, changes = bridged(survey, "creatinine", [cycle])
    np.testing.assert_allclose(people.creatinine[measured.index], standardised)
    assert ("creatinine" in changes.bridged) == (slope != 1)
    people, _ = bridged(survey, "creatinine", ["2017-2018"], [cycle])
    np.testing.assert_allclose(people.creatinine[measured.index], 0.9515 * standardised + 0.06608)


def test_glucose_crosses_four_instruments_to_one_scale(survey, nhanes_folder):
    people, changes = bridged(survey, "fasting_glucose", CYCLES)
    assert not changes.among_own_cycles
    for file, equation in {
        "L10AM_C": lambda x: 0.9815 * x + 3.5707 + 1.148,
        "GLU_D": lambda x: x + 1.148,
        "GLU_E": lambda x: x,
        "GLU_L": lambda x: 0.9776 * x + 0.4994,
    }.items():
        measured = raw(nhanes_folder, file, "LBXGLU")
        np.testing.assert_allclose(people.fasting_glucose[measured.index], equation(measured))


def test_urine_creatinine_is_bridged_in_three_pieces(survey, nhanes_folder):
    people, _ = bridged(survey, "urine_creatinine", ["2005-2006", "2007-2008"])
    x = raw(nhanes_folder, "ALB_CR_D", "URXUCR")
    root = np.sqrt(x)
    expected = np.select(
        [x < 75, x < 250], [1.02 * root - 0.36, 1.05 * root - 0.74], 1.01 * root - 0.1
    )
    np.testing.assert_allclose(people.urine_creatinine[x.index], expected**2)


def test_crp_is_in_one_unit_and_keeps_a_logarithm(survey, nhanes_folder):
    people, changes = bridged(survey, "crp", ["2009-2010", "2015-2016", "2017-2020", "2021-2023"])
    measured = raw(nhanes_folder, "CRP_F", "LBXCRP")
    np.testing.assert_allclose(people.crp[measured.index], 10 * measured)
    assert people.crp.min() > 0
    assert changes.among_own_cycles == {
        "crp": "Behring nephelometer, then Roche Cobas 6000 analyser"
    }
