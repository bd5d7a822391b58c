"""SIMULATED data for scans, and a scan's jobs in one process. Given a path, this writes a table for R."""

import sys

import numpy as np
import pandas as pd
import yaml
from scipy.special import expit

from rheumrisk.analyses.association.steps import association_tables
from rheumrisk.analyses.scan import steps
from rheumrisk.analyses.scan.candidates import plan_scan
from rheumrisk.analyses.scan.ready_study import shared_settings
from rheumrisk.analyses.scan.settings import adjusters_of
from rheumrisk.cohort.steps import select_nhanes_cohort, select_table_cohort
from rheumrisk.config import parse_study
from rheumrisk.inference.imputation.datasets import Imputation
from rheumrisk.nhanes.reading import read_nhanes

DESIGN = {"weight": "w", "stratum": "layer", "cluster": "unit"}


def panel(rows=1500, seed=0):
    """`planted` acts on all three outcomes through its logarithm. `bystander` only follows BMI."""
    random = np.random.default_rng(seed)
    age, bmi, planted = random.normal(size=(3, rows))
    score = 0.5 * age + 0.7 * bmi + 0.5 * planted
    event = random.exponential(12 / np.exp(score))
    ended = random.uniform(3, 10, rows)

    def with_gaps(values, share):
        return np.where(random.random(rows) < share, np.nan, values)

    return pd.DataFrame(
        {
            "patient": [f"P{seed}-{number:05}" for number in range(rows)],
            "w": random.uniform(1, 5, rows).round(2),
            "layer": np.arange(rows) % 12,
            "unit": np.arange(rows) % 36,
            "age": (50 + 12 * age).round(),
            "site": random.choice(["North", "South", "East"], rows, p=[0.5, 0.3, 0.2]),
            "bmi": with_gaps((27 + 4 * bmi).round(1), 0.05),
            "planted": with_gaps(np.exp(planted).round(4), 0.1),
            "bystander": (bmi + random.normal(size=rows)).round(4),
            "noise": random.normal(size=rows).round(4),
            "drinks": random.negative_binomial(1, 0.2, rows),
            "smoker": random.choice(["yes", "no"], rows, p=[0.3, 0.7]),
            "diet": random.choice(["mixed", "fish", "plants"], rows, p=[0.5, 0.3, 0.2]),
            "ill": (random.random(rows) < expit(score - 1.2)).astype(int),
            "pressure": (120 + 6 * score + random.normal(0, 10, rows)).round(1),
            "died": (event < ended).astype(int),
            "years": np.minimum(event, ended).round(1) + 0.1,
        }
    )


def table_study(folder, people, scan=None, data=None, **changes):
    people.to_csv(path := folder / "panel.csv", index=False)
    scan = {"variables": "all", "adjust": ["age", "site"]} | (scan or {})
    data = {"table": str(path), "id": "patient"} | (data or {})
    return {"data": data, "outcome": "ill", "models": [], "scan": scan} | changes


def cohort_files(study):
    if not (nhanes := study.data.nhanes):
        return select_table_cohort(study.data, study.definition, None, False, 1)
    read = read_nhanes(study.catalogue, nhanes.source)
    external = nhanes.external_cycles
    return read | select_nhanes_cohort(*read.values(), study.definition, external, [], 1)


def scanned(settings):
    """The cohort's files and the scan's tables, by name."""
    study = parse_study(settings)
    made = cohort_files(study)
    shared = {"eligible": made["eligible"], "about": made["description"]}
    shared |= {"settings": shared_settings(study), "adjust": adjusters_of(study)}
    if nhanes := study.data.nhanes:
        plan = plan_scan(study, study.scan.variables)
        shared |= {name: made[name] for name in ("survey", "catalogue")}
        jobs = plan.jobs.values()
        scans = [
            steps.scan_survey_table(**shared, candidates=j, folder=nhanes.source) for j in jobs
        ]
        shared |= {
            "listed": study.scan.variables,
            "folders": dict.fromkeys(plan.jobs, nhanes.source),
        }
        left_out, vibrate = plan.left_out, steps.vibrate_survey_test
    else:
        shared["data"] = study.data
        scans = [steps.scan_own_table(**shared, listed=study.scan.variables)]
        left_out, vibrate = [], steps.vibrate_own_test
    made |= steps.collect_scan(list(map(as_stored, scans)), left_out)
    shared |= {"scan": made["scan"], "among": study.scan.varied}
    parts = [as_stored(vibrate(**shared, rank=rank)) for rank in study.scan.ranks]
    return made | steps.collect_vibration(parts)


def as_stored(record):
    return type(record).model_validate_json(record.model_dump_json())


def statuses(made):
    return made["scan_log"].set_index("variable").status.to_dict()


def check_ready_study(made, variable):
    """Run a variable's ready study, and hold each of its tests to that study's estimate."""
    text = made["scan_studies"].set_index("variable").text[variable]
    study = parse_study(yaml.safe_load(text))
    assert study.association.chosen_from == (made["scan_log"].status == "tested").sum()
    files = cohort_files(study)
    found = association_tables(
        files["eligible"], files["description"], study.association, Imputation(5), []
    )["association"]
    main = found[found.adjustment == list(study.association.adjust)[-1]].set_index("term")
    ours = made["scan"][made["scan"].variable == variable].set_index("term")
    columns = ["n", "cases", "estimate", "low", "high", "p"]
    theirs = main.loc[ours.index, columns].astype(float)
    np.testing.assert_allclose(ours[columns].astype(float), theirs, rtol=2e-4)
    np.testing.assert_allclose(ours.estimate, theirs.estimate, rtol=1e-5)


if __name__ == "__main__":
    panel().to_csv(sys.argv[1], index=False)
