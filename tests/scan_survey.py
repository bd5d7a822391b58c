"""A SIMULATED survey in the layout of NHANES, with laboratory tables to scan."""

import numpy as np
from codebook_pages import variable, write_table, write_with_page
from scipy.special import expit

PEOPLE = 700
FLAG = [(0, "At or above the detection limit"), (1, "Below lower detection limit")]


def measured(values, label="Made up (ug/L)", **more):
    values = np.round(values, 4)
    span = float(np.nanmin(values)), float(np.nanmax(values))
    return variable(values, [(span, "Range of Values")], label, **more)


def write_cycle(folder, letter, number):
    """Blood lead raises the odds of gout. Urine is diluted, and so is its cadmium, in those with gout."""
    random, ids = np.random.default_rng(number), np.arange(PEOPLE) + 1 + number * PEOPLE
    lead, cadmium, dilution, ferritin, other = random.normal(size=(5, PEOPLE))
    gout = random.random(PEOPLE) < expit(0.8 * lead + dilution - 1)
    weight, male = random.uniform(1, 4, PEOPLE).round(2), random.integers(1, 3, PEOPLE)
    design = {"SDMVSTRA": ids % 10 + 10 * number + 1, "SDMVPSU": ids // 10 % 2 + 1}
    people = {"RIDAGEYR": random.integers(20, 81, PEOPLE), "RIAGENDR": male, "RIDRETH1": [1, 3, 4]}
    weights = {"WTMEC2YR": weight, "WTMEC4YR": weight * random.uniform(0.2, 0.8, PEOPLE)}

    def file(table):
        return f"{table}_{letter}" if letter else table

    write_table(folder, file("DEMO"), people | design | weights, ids)
    write_table(folder, file("MCQ"), {"MCQ160N": 2 - gout, "MCQ010": 2 - gout}, ids)
    write_table(folder, file("ALB_CR"), {"URXUCR": (100 * np.exp(dilution / 2)).round()}, ids)
    subsample = np.where(random.random(PEOPLE) < 0.7, weight * random.uniform(1, 3, PEOPLE), 0)
    # Its limit of detection differs from person to person, so only the comment code tells.
    mercury = measured(np.where(other < 0.5, random.uniform(0.1, 0.2, PEOPLE), 2 + other))
    write_with_page(
        folder, file("PBCD"), ids,
        **({"WTSH2YR": measured(subsample)} if letter in "HI" else {}),
        LBDBPBSI=measured(np.exp(lead) * 0.0483), LBXBPB=measured(np.exp(lead)),
        LBXTHG=mercury, LBDTHGLC=variable(other < 0.5, FLAG),
    )  # fmt: skip
    write_with_page(
        folder, file("UHM" if letter == "G" else "UM"), ids,
        WTSA2YR=measured(subsample[::-1]), URXUCD=measured(np.exp((cadmium + dilution) / 2)),
    )  # fmt: skip
    women = "Females only 12 YEARS - 150 YEARS"
    in_women = measured(np.where(male == 2, 50 + 5 * ferritin, np.nan), target=women)
    write_with_page(folder, file("FERTIN"), ids, LBXFER=in_women)
    return ids


def write_survey(folder):
    for number, letter in enumerate("GHIJ"):
        write_cycle(folder, letter, number)


def survey_study(source, variables, cycles=None, **changes):
    own = {"cycles": ["2011-2012", "2013-2014", "2015-2016"], "external_cycles": ["2017-2018"]}
    return {
        "data": {"nhanes": {"source": str(source), **(cycles or own)}},
        "outcome": "gout",
        "models": [],
        "scan": {"variables": variables, "adjust": ["age", "male"]},
    } | changes
