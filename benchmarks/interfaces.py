"""Wall time and peak memory through the commands, and through Python. Stan is compiled beforehand."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import BIN, ROOT, SOURCE, command, real_cohort, show, simulated_table, timed
from sklearn.pipeline import make_pipeline

from rheumrisk import (
    FAMD,
    BayesianLogisticRegression,
    GeneticSelector,
    InteractionTerms,
    load_model,
    predict_table,
)
from rheumrisk.data.partitions import deal
from rheumrisk.data.simulate import simulate_people
from rheumrisk.ladder.climbing import climb_ladder
from rheumrisk.ladder.settings import Ladder
from rheumrisk.models.stan import compile_program

RHEUMRISK = BIN / "rheumrisk"
MODEL = "results/ra-nhanes/model.json"


def commands(folder):
    real = [
        BIN / "snakemake",
        "-s",
        ROOT / "Snakefile",
        "--cores",
        2,
        "--config",
        "data=" + json.dumps({"nhanes": {"source": SOURCE}}),
    ]
    demo = [RHEUMRISK, "demo", "--cores", 2]
    # The first run after an install compiles the numba kernels.
    command(*demo, "first", cwd=folder)
    people = (
        simulate_people(1_000_000, np.random.default_rng(0)).query("age >= 20").fillna({"ipr": 1})
    )
    people = pd.concat([people, people])[:1_000_000].drop(
        columns=["arthritis", "arthritis_type", "stratum", "psu", "weight"]
    )
    for rows in (1, 100_000, 1_000_000):
        people[:rows].reset_index(drop=True).to_csv(folder / f"{rows}.csv", index_label="id")
    lines = {
        "rheumrisk --help": [RHEUMRISK, "--help"],
        "rheumrisk demo": demo,
        "rheumrisk demo, nothing to do": demo,
        "snakemake, the main study": real,
        "snakemake, nothing to do": real,
        **{
            f"rheumrisk predict, {rows:,} rows": [
                RHEUMRISK,
                "predict",
                MODEL,
                f"{rows}.csv",
                "-o",
                "risks.csv",
            ]
            for rows in (1, 100_000, 1_000_000)
        },
        **{
            f"rheumrisk run {name}.yaml": [
                RHEUMRISK,
                "run",
                ROOT / f"config/{name}.yaml",
                "--cores",
                2,
            ]
            for name in ("priors", "genetic-ladder", "gprob", "snps")
        },
    }
    for name, line in lines.items():
        seconds, memory = command(*line, cwd=folder)
        yield {"command": name, "seconds": seconds, "peak_gb": memory}
    model = load_model(folder / MODEL)
    yield {
        "command": "Python predict_table, 1,000,000 rows",
        "seconds": timed(lambda: predict_table(model, people))[0],
    }


def in_python():
    cohort, variables = real_cohort()
    rungs = {
        "age": "age + male",
        "habits": "+ smoking + bmi + sleep",
        "all": "+ ethnicity + ipr + phq + age:smoking",
    }
    for times in (0.1, 1, 10):
        people = cohort.sample(frac=times, replace=times > 1, random_state=0).reset_index(drop=True)
        people["fold"] = deal(people.case, 5, 0) + 1
        seconds, _ = timed(
            lambda people=people: climb_ladder(people, variables, Ladder(rungs=rungs), 2.5, 0)
        )
        yield {
            "call": "three-rung ladder, 1,000 replicates",
            "rows": len(people),
            "seconds": seconds,
        }
    for rows in (600, 6000, 60_000):
        table = simulated_table(rows)
        steps = (
            InteractionTerms(),
            FAMD(),
            GeneticSelector(random_state=0),
            BayesianLogisticRegression(n_jobs=2, random_state=0),
        )
        seconds, _ = timed(
            lambda table=table, steps=steps: make_pipeline(*steps).fit(
                table.iloc[:, :14], table.ill
            )
        )
        yield {"call": "the paper's method as a Pipeline", "rows": rows, "seconds": seconds}


def main():
    compile_program()
    with tempfile.TemporaryDirectory() as scratch:
        show("Commands, on 2 cores", list(commands(Path(scratch))))
    show("Python", list(in_python()))


if __name__ == "__main__":
    main()
