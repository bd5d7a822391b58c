"""Multiple imputation: its coverage and false alarms in SIMULATED studies, and its speed beside mice."""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from common import BIN, ROOT, SOURCE, command, rscript, show, timed
from threadpoolctl import threadpool_limits

from rheumrisk.analyses.description.adjusted_effects import FirstOrderModel
from rheumrisk.analyses.interactions.detection import interaction_table
from rheumrisk.cohort.populations import own_cohort
from rheumrisk.inference.imputation.datasets import Imputation, impute
from rheumrisk.store import read_record
from rheumrisk.variables import Description

sys.path.append(str(ROOT / "tests"))
from missing_values import ABOUT, MARKER_SD, VARIABLES, simulated_study

# For each effect there are this many simple samples, and as many surveys.
STUDIES, NULL_STUDIES, PLANTED_STUDIES = 500, 200, 60
# Each product's log odds ratio for one unit of each part. The marker and smoking have gaps.
PLANTED = {"marker:age": 0.3, "marker:smoker": 0.5, "marker:age:smoker": 0.5}


def interval(effect, survey, seed):
    """The exposure's log odds ratio for one unit, and the ends of its interval."""
    people = simulated_study(seed, effect=effect, survey=survey)
    table = FirstOrderModel.of(people, ABOUT, 2.5, Imputation(seed=seed)).effects()
    table = table.set_index(["fit", "term"])
    row = table.loc["weighted" if survey else "plain", "exposure"]
    ends = row[["odds_ratio", "odds_ratio_low", "odds_ratio_high"]].to_numpy(float)
    return np.log(ends) / people.exposure.std(ddof=0)


def coverage(pool):
    for number, (effect, survey) in enumerate([(0, False), (0.4, False), (0, True), (0.4, True)]):
        seeds = range(10_000 * (number + 1), 10_000 * (number + 1) + STUDIES)
        value, low, high = np.array(list(pool.map(partial(interval, effect, survey), seeds))).T
        covered = np.mean((low < effect) & (effect < high))
        yield {"survey": survey, "truth": effect, "mean": value.mean(), "covered": covered}


def products(planted, seed):
    def extra(people):
        curved = 0.15 * np.minimum(people.marker, 2) ** 2
        product = PLANTED[planted] * people[planted.split(":")].prod(axis=1) if planted else 0
        return curved + product

    people = simulated_study(seed, rows=3000, effect=0.4, extra=extra)
    return interaction_table(people, VARIABLES, 3, None, Imputation(seed=seed)).set_index("term")


def interactions(pool):
    null = list(pool.map(partial(products, ""), range(50_000, 50_000 + NULL_STUDIES)))
    yield {"planted": "nothing", "detected": np.mean([table.detected.any() for table in null])}
    for planted, truth in PLANTED.items():
        tables = pool.map(partial(products, planted), range(70_000, 70_000 + PLANTED_STUDIES))
        found = pd.DataFrame([table.loc[planted] for table in tables])
        ratios = np.log(found.odds_ratio) / MARKER_SD / truth
        yield {
            "planted": planted,
            "detected": found.detected.mean(),
            "bias": ratios.mean() - 1,
            "its_error": ratios.sem(),
        }


def speed():
    """Twenty imputations of the main study's predictors, on one core. mice's time is five times four's."""
    results = ROOT / "results/benchmarks-imputed"
    settings = [f"data.nhanes.source={SOURCE}", f"results={results}", "missing=impute"]
    arguments = [part for setting in settings for part in ("--set", setting)]
    command(BIN / "rheumrisk", "run", ROOT / "config/config.yaml", "cohort", *arguments, cwd=ROOT)
    people = own_cohort(pd.read_parquet(results / "cohort/cohort.parquet"))
    variables = read_record(Description, results / "cohort/description.json").predictors
    ours, _ = timed(lambda: impute(people, variables, Imputation()))
    binary = ",".join(f'"{each.name}"' for each in variables if each.kind == "binary")
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        people[["case", "weight", "cycle", *(each.name for each in variables)]].to_csv(
            file.name, index=False
        )
        (four,) = rscript(
            f"""suppressMessages(library(mice)); d <- read.csv("{file.name}", stringsAsFactors = TRUE)
            for (name in c({binary})) d[[name]] <- factor(d[[name]])
            cat(system.time(mice(d, m = 4, printFlag = FALSE))[["elapsed"]])"""
        )
    return [{"rows": len(people), "ours": ours, "mice": 5 * four, "times": 5 * four / ours}]


def main():
    parts = sys.argv[1:] or ["speed", "coverage", "interactions"]
    threadpool_limits(1)
    if "speed" in parts:
        show("Seconds for 20 imputations", speed())
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=[1]) as pool:
        if "coverage" in parts:
            show("95% intervals of the exposure's log odds ratio", list(coverage(pool)))
        if "interactions" in parts:
            show("Interaction tests", list(interactions(pool)))


if __name__ == "__main__":
    main()
