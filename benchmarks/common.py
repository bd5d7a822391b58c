"""What the benchmarks share: data, timing and printing."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from scipy.special import expit

from rheumrisk.store import read_record
from rheumrisk.variables import Description

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
# NHANES_SOURCE is the study's data.nhanes.source: cdc, a mirror or a folder.
SOURCE = os.environ.get("NHANES_SOURCE", "cdc")
SOURCE = str(Path(SOURCE).resolve()) if Path(SOURCE).is_dir() else SOURCE


@cache
def real_study():
    """The main study's folder, run as far as its projection."""
    results = ROOT / "results/benchmarks"
    settings = "--set", f"data.nhanes.source={SOURCE}", "--set", f"results={results}"
    command(
        BIN / "rheumrisk", "run", ROOT / "config/config.yaml", "projection", *settings, cwd=ROOT
    )
    return results


def real_cohort():
    cohort = pd.read_parquet(real_study() / "cohort/cohort.parquet").query("split != 'external'")
    return cohort, read_record(Description, real_study() / "cohort/description.json").predictors


def real_components():
    return dict(np.load(real_study() / "projection/components.npz"))


def simulated_components(rows, columns=52, prevalence=0.07, binary=False, seed=0):
    """SIMULATED training rows, and half as many for validation."""
    random = np.random.default_rng(seed)
    x = random.standard_t(6, (rows * 3 // 2, columns))
    if binary:
        x[:, 2:] = x[:, 2:] > random.uniform(0, 1.8, columns - 2)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    score = x @ (random.normal(size=columns) * 0.7 / np.arange(1, columns + 1) ** 0.6)
    latent = score + random.logistic(size=len(x))
    y = latent > np.quantile(latent, 1 - prevalence)
    return {
        "x_train": x[:rows],
        "y_train": y[:rows],
        "x_validation": x[rows:],
        "y_validation": y[rows:],
    }


def simulated_table(rows, seed=0):
    """A SIMULATED cohort with 14 predictors, 6 numbers and 8 binaries, and one interaction."""
    random = np.random.default_rng(seed)
    shared = random.normal(size=(rows, 1))
    z = 0.4 * shared + random.normal(size=(rows, 14))
    table = pd.DataFrame((50 + 10 * z[:, :6]).round(1)).add_prefix("number_")
    table = table.join(pd.DataFrame((z[:, 6:] > np.linspace(0, 1.6, 8)) * 1).add_prefix("flag_"))
    log_odds = (
        -3 + z[:, :6] @ [0.7, 0.3, -0.2, 0.1, 0, 0] + 0.4 * table.flag_0 + 0.2 * z[:, 0] * z[:, 1]
    )
    return table.assign(ill=(random.random(rows) < expit(log_odds)) * 1, id=np.arange(rows))


def timed(work, repeats=1):
    """The shortest wall time in seconds, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def command(*arguments, cwd):
    """Run a command. Gives its wall seconds, and the peak GB of all its processes together."""
    start, peak = time.perf_counter(), 0
    with Path(cwd, "benchmark.log").open("w+") as log:
        process = psutil.Popen(
            list(map(str, arguments)), cwd=cwd, stdout=log, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.02 if time.perf_counter() - start < 3 else 0.25)
        seconds = time.perf_counter() - start
        log.seek(0)
        output = log.read()
    Path(cwd, "benchmark.log").unlink()
    if process.returncode:
        raise RuntimeError(output[-3000:])
    return seconds, peak / 1e9


def rscript(code):
    """What some R code prints, as numbers."""
    return [
        float(word) for word in subprocess.check_output(["Rscript", "-e", code], text=True).split()
    ]


def show(title, rows):
    print(
        f"\n## {title}\n",
        pd.DataFrame(rows).to_string(index=False, float_format="{:.4g}".format),
        sep="\n",
        flush=True,
    )
