"""How fast a scan is, and how often it finds something where there is nothing.

    python benchmarks/scan.py [speed] [null [SCANS]] [shipped]

`speed` is the default. It needs R's survey package. NHANES_SOURCE must be a folder for `null`.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from common import BIN, ROOT, SOURCE, command, rscript, show

from rheumrisk.analyses.scan.candidates import plan_scan
from rheumrisk.analyses.scan.ready_study import ReadyStudy, shared_settings
from rheumrisk.analyses.scan.samples import Scanned, ScanSample
from rheumrisk.analyses.scan.settings import adjusters_of
from rheumrisk.analyses.scan.steps import survey_samples
from rheumrisk.analyses.scan.testing import estimate, exposures_in, scan_sample
from rheumrisk.analyses.scan.vibration import vibrate
from rheumrisk.cohort.steps import select_nhanes_cohort
from rheumrisk.config import parse_study, read_settings
from rheumrisk.estimation.multiplicity import FALSE_DISCOVERY_RATE, q_values
from rheumrisk.nhanes.reading import read_nhanes
from rheumrisk.variables import Variable

CYCLES = ["2007-2008", "2009-2010", "2011-2012", "2013-2014", "2015-2016", "2017-2018"]
# The scan adjusts for the first nine, and the vibration varies all thirteen.
ADJUSTERS = [
    "age", "male", "ethnicity", "schooling", "ipr", "bmi", "smoking", "diabetes", "hypertension",
    "insured", "cancer", "asthma", "stroke",
]  # fmt: skip
EXPOSURES, FITS_IN_R = 500, 20


def read_study(settings):
    study = parse_study(settings)
    read = read_nhanes(study.catalogue, SOURCE)
    external = study.data.nhanes.external_cycles
    made = select_nhanes_cohort(*read.values(), study.definition, external, [], study.seed)
    ready = ReadyStudy.on_complete_cases(shared_settings(study), adjusters_of(study))
    return study, ready, (read["survey"], read["catalogue"], made["eligible"], made["description"])


def cpu_seconds(work):
    start = time.process_time()
    found = work()
    return time.process_time() - start, found


def speed():
    """Gout in six cycles. The first exposure is uric acid, and the rest are it with SIMULATED noise."""
    settings = {
        "data": {"nhanes": {"cycles": CYCLES, "source": SOURCE}},
        "derived": {"schooling": "cut(education, [2, 3, 4, 5])"},
        "outcome": "gout",
        "predictors": ["uric_acid", *ADJUSTERS],
        "models": [],
        "scan": {"variables": "uric_acid", "adjust": ADJUSTERS[:9]},
    }
    _, ready, (*_, people, about) = read_study(settings)
    random, scanned = np.random.default_rng(0), []
    for number in range(EXPOSURES):
        noise = random.normal(0, 3 * (number > 0), len(people))
        noise[random.random(len(people)) < 0.05 * (number > 0)] = np.nan
        variable = Variable(name=f"x{number}", kind="number")
        scanned.append(
            Scanned(variable.name, "", variable, people.uric_acid.to_numpy() + noise, ready)
        )
    sample = ScanSample(people, about, ready, scanned)
    scanning, (tests, _) = cpu_seconds(lambda: scan_sample(sample))
    alone = replace(sample, scanned=scanned[:1])
    vibrating, (_, models) = cpu_seconds(lambda: vibrate(alone, tests[0][1], ADJUSTERS))

    rows = sample.complete_cases(False, ADJUSTERS).rows
    table = people.assign(**{each.name: each.values for each in scanned[:FITS_IN_R]})[rows]
    with tempfile.TemporaryDirectory() as folder:
        columns = [*ADJUSTERS, "case", "weight", "stratum", "psu", *table.filter(regex=r"^x\d")]
        table[columns].to_csv(path := Path(folder, "people.csv"), index=False)
        arguments = f"commandArgs <- function(...) c('{path}', {FITS_IN_R})"
        r_scan, r_last, r_vibration, r_crude = rscript(
            f"{arguments}; source('{ROOT}/benchmarks/scan.R')"
        )
    assert np.isclose(np.log(tests[FITS_IN_R - 1][1]["per_unit"]), r_last, rtol=1e-4)
    assert np.isclose(np.log(models.estimate[0]) / tests[0][1]["sd"], r_crude, rtol=1e-4)
    timings = {
        "scan": (len(tests), scanning, r_scan),
        "vibration": (len(models), vibrating, r_vibration),
    }
    show(
        f"Models a second of CPU, on {rows.sum():,} people",
        [
            {"task": task, "models": count, "rheumrisk": count / ours, "svyglm": 1 / theirs}
            | {"ratio": count / ours * theirs}
            for task, (count, ours, theirs) in timings.items()
        ],
    )


def null(scans):
    """The shipped scan's real variables, with the outcome shuffled among the cohort."""
    settings = read_settings(ROOT / "config/scan.yaml")
    settings["data"]["nhanes"] |= {"source": SOURCE, "external_cycles": []}
    del settings["scan"]["vibration"]
    study, ready, files = read_study(settings)
    cohort = files[2].query("exclusion == '' and weight > 0")
    random = np.random.default_rng(16)
    shuffles = np.array([random.permutation(cohort.case.to_numpy(float)) for _ in range(scans)])
    rows = []
    for candidates in plan_scan(study, study.scan.variables).jobs.values():
        for sample in survey_samples(*files, ready, candidates, SOURCE).of(candidates):
            if not (cases := sample.complete_cases(False, sample.ready.adjust)):
                continue
            exposures, _ = exposures_in(sample, cases)
            places = pd.Index(cohort.id).get_indexer(sample.people.id[cases.rows])
            for number, shuffle in enumerate(shuffles if exposures else []):
                results = estimate(
                    exposures, replace(cases, outcome=type(cases.outcome)(shuffle[places]))
                )
                rows += [(number, r["p"], r["cautious_p"]) for r in results if isinstance(r, dict)]
    tests = pd.DataFrame(rows, columns=["scan", "p", "cautious_p"])
    show(
        f"{scans} scans of a shuffled outcome, with {len(tests) / scans:.0f} tests each",
        [
            {
                "corrected": name,
                "tests under 0.05": (tests[name] < 0.05).mean(),
                "tests under 0.001": (tests[name] < 0.001).mean(),
                "scans with a finding": tests.groupby("scan")[name].agg(has_finding).mean(),
            }
            for name in ("p", "cautious_p")
        ],
    )


def has_finding(p):
    return q_values(p.to_numpy()).min() < FALSE_DISCOVERY_RATE


def shipped():
    with tempfile.TemporaryDirectory() as folder:
        study = ROOT / "config/scan.yaml", "--set", f"data.nhanes.source={SOURCE}"
        seconds, gigabytes = command(BIN / "rheumrisk", "run", *study, "--cores", 2, cwd=folder)
    show("The shipped scan on 2 cores", [{"seconds": seconds, "GB": gigabytes}])


if __name__ == "__main__":
    asked = sys.argv[1:] or ["speed"]
    if "speed" in asked:
        speed()
    if "null" in asked:
        null(int(next(filter(str.isdigit, asked), 100)))
    if "shipped" in asked:
        shipped()
