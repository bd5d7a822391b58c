"""The eight data sets of `accuracy.py`, each with its folds.

COHORTS is the folder that holds gusto.csv.gz, support2.csv.gz and rotterdam.csv.
"""

import os
from pathlib import Path

import pandas as pd
import yaml
from common import BIN, ROOT, SOURCE, command

from rheumrisk.cohort.partitions import stratified_folds
from rheumrisk.features.encoding import infer_variables
from rheumrisk.store import read_record
from rheumrisk.variables import Description

COHORTS = Path(os.environ.get("COHORTS", ROOT.parent / "shared/data/cohorts"))
CACHE = Path(os.environ.get("BENCHMARK_CACHE", ROOT / "results/benchmarks")) / "accuracy"
SEED = 0
# One fit of EBM at its defaults takes minutes on one core. So that all of them take half an hour, a
# large set has two folds, and every model learns from the same sample of a fold's training rows.
FOLDS, FOLDS_IF_LARGE, LARGE, MOST_ROWS = 5, 2, 5000, 8000

# What was known on the third day. The other columns follow from the outcome (stay, costs, orders
# not to resuscitate, later function), or are physicians' and other models' predictions.
SUPPORT = [
    "age", "sex", "race", "edu", "income", "dzgroup", "num.co", "diabetes", "dementia", "ca",
    "hday", "scoma", "meanbp", "wblc", "hrt", "resp", "temp", "pafi", "alb", "bili", "crea",
    "sod", "ph", "glucose", "bun", "urine", "adlp", "adls",
]  # fmt: skip
ROUTINE = [
    "age", "male", "ethnicity", "ipr", "education", "marital_status", "working", "insured", "bmi",
    "waist", "systolic", "diastolic", "smoking_status", "alcohol", "sleep", "general_health",
    "diabetes", "hypertension", "heart_failure", "stroke", "kidney_disease", "haemoglobin",
    "albumin", "creatinine", "hba1c", "total_cholesterol", "hdl",
]  # fmt: skip


def gusto():
    table = pd.read_csv(COHORTS / "gusto.csv.gz")
    # The sites' numbers are no predictors, and tpa repeats tx.
    return _described(table.drop(columns=["day30", "regl", "grpl", "grps", "tpa"]), table.day30)


def support():
    table = pd.read_csv(COHORTS / "support2.csv.gz")
    return _described(table[SUPPORT], (table.death == 1) & (table["d.time"] <= 180))


def rotterdam():
    """Recurrence or death within five years. The peers take no follow-up, so the few lost go."""
    table = pd.read_csv(COHORTS / "rotterdam.csv")
    time = table.rtime.where(table.recur == 1, table.dtime) / 365.25
    case = ((table.recur == 1) | (table.death == 1)) & (time <= 5)
    known = case | (time > 5)
    return _described(table.loc[known, "year":"chemo"], case[known])


def shipped(name):
    return _nhanes(name, yaml.safe_load((ROOT / f"config/{name}.yaml").read_text()))


def routine(outcome, more):
    cycles = ["2011-2012", "2013-2014", "2015-2016"]
    study = {"data": {"nhanes": {"cycles": cycles}}, "outcome": outcome, "missing": "impute"}
    return _nhanes(outcome, study | {"predictors": ROUTINE + more, "models": ["spline"]})


SETS = {
    "rotterdam": rotterdam,
    "kidney": lambda: shipped("kidney"),
    "support": support,
    "diabetes": lambda: shipped("diabetes"),
    "gout": lambda: routine("gout", ["uric_acid"]),
    "depression": lambda: routine("depression", ["sleep_trouble"]),
    "gusto": gusto,
    "extended": lambda: shipped("extended"),
}


def load(name):
    """The people, with `case` and a `fold` from 1 up, and their predictors."""
    people, variables = SETS[name]()
    people = people.reset_index(drop=True)
    folds = FOLDS_IF_LARGE if len(people) > LARGE else FOLDS
    fold = stratified_folds(people.case, folds, SEED) + 1
    return people.assign(id=people.index, fold=fold), variables


def training_rows(people, fold):
    rest = people[people.fold != fold]
    return rest.sample(min(len(rest), MOST_ROWS), random_state=SEED).sort_index()


def _described(predictors, case):
    return predictors.assign(case=case.astype("int8")), infer_variables(predictors)


def _nhanes(name, study):
    folder = CACHE / name
    if not (folder / "cohort/cohort.parquet").exists():
        folder.mkdir(parents=True, exist_ok=True)
        study["data"]["nhanes"]["source"], study["results"] = SOURCE, str(folder)
        (CACHE / f"{name}.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
        command(BIN / "rheumrisk", "run", f"{name}.yaml", "cohort", "--cores", 1, cwd=CACHE)
    variables = read_record(Description, folder / "cohort/description.json").predictors
    cohort = pd.read_parquet(folder / "cohort/cohort.parquet").query("split != 'external'")
    return cohort[["case", *(each.name for each in variables)]], variables
