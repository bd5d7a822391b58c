"""A simulated survey with known effects, written as transport files in NHANES's own codes."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
from scipy.special import expit

from rheumrisk.nhanes.catalogue import FOLLOWED_UNTIL, Coding, catalogue
from rheumrisk.nhanes.mortality import (
    CAUSE,
    DIED,
    ELIGIBLE,
    LINKAGE,
    MONTHS,
    simulated_mortality_file,
)
from rheumrisk.nhanes.planted import PLANTED, PLANTED_HAZARDS, STEPS, YEARLY_HAZARD
from rheumrisk.nhanes.recode import ID
from rheumrisk.nhanes.xpt import SIMULATED_LABEL

PEOPLE_A_CYCLE = 2500
STRATA_A_CYCLE = 15
FIRST_NUMBERED_CYCLE = "2005-2006"
REFUSALS, GAPS, NOT_EXAMINED, NOT_LINKED = 0.002, 0.01, 0.04, 0.003
EXAMINATION_TABLES = {"BMX", "BPX", "BPXO", "DPQ"}
_TIMESTAMP = rb"\d\d[A-Za-z]{3}\d\d(:\d\d){3}"


def write_simulated_survey(folder: Path, cycles: list[str], seed: int) -> None:
    """Write each cycle's files. They carry a label by which the workflow knows them."""
    folder.mkdir(parents=True, exist_ok=True)
    for cycle in cycles:
        number = _cycle_number(cycle)
        random = np.random.default_rng([seed, number])
        people = simulate_people(PEOPLE_A_CYCLE, random)
        people.index += 1 + number * PEOPLE_A_CYCLE
        people["stratum"] += number * STRATA_A_CYCLE
        concepts = {name: catalogue().concepts[name] for name in people}
        asked = catalogue().model_copy(update={"concepts": concepts})
        for name, codings in asked.files(cycle).items():
            table = pd.concat(
                [
                    _encode(people[concept], coding, random, may_lack=coding.table != "DEMO")
                    for concept, coding in codings.items()
                ],
                axis=1,
            )
            if next(iter(codings.values())).table in EXAMINATION_TABLES:
                table = table[people.weight > 0]
            pyreadstat.write_xport(
                table.rename_axis(ID).reset_index().astype(float),
                path := folder / f"{name}.xpt",
                file_label=SIMULATED_LABEL,
                table_name=name,
                file_format_version=5,
            )
            # Without the time of writing, the same seed gives the same checksum.
            path.write_bytes(re.sub(_TIMESTAMP, b"01JAN00:00:00:00", path.read_bytes(), count=4))
        if (release := catalogue().cycles[cycle]).mortality:
            deaths = simulate_deaths(people, FOLLOWED_UNTIL - release.first_year, random)
            (folder / f"{release.mortality}.dat").write_bytes(simulated_mortality_file(deaths))


def simulate_deaths(people: pd.DataFrame, years: int, random: np.random.Generator) -> pd.DataFrame:
    """Deaths by the planted hazard ratios, in a cycle that began so many `years` before follow-up ended."""
    count, effects = len(people), _in_steps(people)
    log_hazard = sum(np.log(ratio) * effects[name] for name, ratio in PLANTED_HAZARDS.items())
    lifetime = random.exponential(1 / (YEARLY_HAZARD * np.exp(log_hazard)))
    followed = years - random.uniform(0, 2, count)
    cause = random.choice([1, 2, 10], count, p=[0.25, 0.25, 0.5])
    linked = (people.age >= 18) & (random.random(count) >= NOT_LINKED)
    months = (12 * np.minimum(lifetime, followed)).round()
    deaths = {
        LINKAGE: np.select([linked, people.age < 18], [ELIGIBLE, 2], 3),
        DIED: np.where(linked, lifetime < followed, np.nan),
        CAUSE: np.where(linked & (lifetime < followed), cause, np.nan),
        MONTHS: np.where(linked & (people.weight > 0), months, np.nan),
    }
    return pd.DataFrame({ID: people.index} | deaths)


def _in_steps(people: pd.DataFrame) -> pd.DataFrame:
    """The people on the scale of the planted effects."""
    return people.assign(
        black=people.ethnicity == "black",
        **{name: (people[name] - centre) / step for name, (centre, step) in STEPS.items()},
    )


def _cycle_number(cycle: str) -> int:
    """The number behind a cycle's seed, ids and strata. Changing it would change the demo's data."""
    cycles = list(catalogue().cycles)
    return (cycles.index(cycle) - cycles.index(FIRST_NUMBERED_CYCLE)) % len(cycles)


def simulate_people(count: int, random: np.random.Generator) -> pd.DataFrame:
    """People's true values, with rheumatoid arthritis drawn from the planted odds ratios."""

    def chance(log_odds: object) -> pd.Series:
        return pd.Series(random.random(count) < expit(log_odds)).astype(float)

    people = pd.DataFrame({"age": random.integers(12, 86, count).clip(max=80).astype(float)})
    decades = (people.age - 48) / 10
    levels = list(catalogue().concepts["ethnicity"].levels)
    people["ethnicity"] = random.choice(levels, count, p=[0.42, 0.15, 0.11, 0.21, 0.11])
    people["male"] = chance(0)
    people["ipr"] = random.gamma(2, 1.35, count).clip(max=5).round(2)
    people["bmi"] = np.exp(random.normal(3.34 + 0.01 * decades, 0.21)).clip(14, 80).round(1)
    people["phq"] = random.binomial(27, random.beta(0.55 + 0.2 * (people.ipr < 1), 4.5))
    people["sleep"] = (random.normal(14, 2.8, count).round() / 2).clip(2, 12)
    people["systolic"] = random.normal(123 + 4.5 * decades, 15).clip(70, 230).round()
    people["smoking"] = chance(-0.5 + 0.6 * people.male + 0.1 * decades)
    people["diabetes"] = chance(-2.4 + 0.5 * decades + 0.07 * (people.bmi - 29))
    people["gout"] = chance(-3.7 + 0.4 * decades + 0.9 * people.male)
    people["stratum"] = random.integers(1, STRATA_A_CYCLE + 1, count)
    people["psu"] = random.integers(1, 3, count)
    oversampled = people.ethnicity != "white"
    people["weight"] = random.lognormal(11.6 - oversampled, 0.4).clip(max=9e5).round()
    people.loc[random.random(count) < NOT_EXAMINED, "weight"] = 0

    effects = _in_steps(people)
    log_odds = -3.1 + sum(
        np.log(ratio) * effects[term.split(":")].astype(float).prod(axis=1)
        for term, ratio in PLANTED.items()
    )
    rheumatoid = chance(log_odds) == 1
    arthritis = rheumatoid | (chance(-2.2 + 0.55 * decades) == 1)
    other = random.choice(["osteoarthritis", "other", "unknown"], count, p=[0.55, 0.15, 0.3])
    asked = people.age >= 20
    people["arthritis"] = arthritis.astype(float).where(asked)
    people["arthritis_type"] = pd.Series(other).mask(rheumatoid, "rheumatoid")[arthritis & asked]
    people.loc[random.random(count) < 0.07, "ipr"] = np.nan
    return people


def _encode(
    values: pd.Series, coding: Coding, random: np.random.Generator, may_lack: bool
) -> pd.DataFrame:
    """The inverse of recoding, with refusals and gaps added."""
    parts = len(coding.columns)
    columns = {}
    for index, name in enumerate(coding.columns):
        if parts > 1 and coding.combine == "sum":
            raw = (values + index) // parts
        elif parts > 1:
            raw = (values + random.normal(0, 3, len(values)).round()).where(
                random.random(len(values)) < 0.75
            )
        elif coding.codes:
            raw = values.map({value: code for code, value in reversed(coding.codes.items())})
            if coding.missing:
                raw = raw.mask(values == "unknown", coding.missing[-1])
        else:
            raw = values
        if may_lack:
            raw = raw.mask(random.random(len(raw)) < GAPS / parts)
        if coding.missing:
            refused = raw.notna() & (random.random(len(raw)) < REFUSALS)
            raw = raw.mask(refused, random.choice(coding.missing, len(raw)))
        columns[name] = raw
    return pd.DataFrame(columns)
