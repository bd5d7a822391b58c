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

from rheumrisk.genotypes.simulated import invented_variants, write_bed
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


def simulated_table(rows, numbers=6, prevalence=None):
    """A SIMULATED cohort with 14 predictors, of which the last are binary, and one interaction."""
    random = np.random.default_rng(0)
    z = 0.4 * random.normal(size=(rows, 1)) + random.normal(size=(rows, 14))
    table = pd.DataFrame((50 + 10 * z[:, :numbers]).round(1)).add_prefix("number_")
    flags = z[:, numbers:] > np.linspace(0, 1.6, 14 - numbers)
    table = table.join(pd.DataFrame(flags * 1).add_prefix("flag_"))
    score = z[:, :4] @ [0.7, 0.3, -0.2, 0.1] + 0.4 * (z[:, 6] > 0) + 0.2 * z[:, 0] * z[:, 1]
    latent = score + random.logistic(size=rows)
    # A study needs 20 cases.
    ill = latent > np.quantile(latent, 1 - (prevalence or (0.08 if rows > 1000 else 0.3)))
    return table.assign(ill=ill * 1, id=np.arange(rows) + 1)


def write_genotypes(folder, people, count, distinct=100):
    """SIMULATED g.bed and w.tsv. A few variants, with 1% of calls missing, stand in turn for all."""
    random = np.random.default_rng(0)
    variants = invented_variants(count, random).assign(beta=random.normal(0, 0.05, count).round(4))
    ids, bed = pd.Series(np.arange(people) + 1).astype(str), folder / "g.bed"
    copies = random.binomial(2, variants.frequency[:distinct], (people, distinct)).astype(float)
    copies[random.random(copies.shape) < 0.01] = np.nan
    write_bed(bed, copies, variants[:distinct], ids)
    header, block = bed.read_bytes()[:3], bed.read_bytes()[3:]
    write_bed(bed, np.zeros((0, count)), variants, ids)
    bed.write_bytes(header + block * (count // distinct))
    weights = variants[["id", "effect_allele", "beta", "other_allele"]]
    weights.to_csv(folder / "w.tsv", sep="\t", index=False)


def panel_of_five(folder):
    """The `gprob.diseases` of five INVENTED diseases on 250 variants."""
    random = np.random.default_rng(0)
    variants = invented_variants(250, random)
    for number, name in enumerate("abcde"):
        variants[name] = np.exp(random.normal(0, 0.2, 250) * (variants.index % 5 == number))
    variants.to_csv(path := str(folder / "panel.csv"), index=False)
    return {name: {"score": {"weights": path, "column": name}} for name in "abcde"}


def timed(work, repeats=1, clock=time.perf_counter):
    """The shortest time in seconds, by default on the wall, and the last result."""
    times = []
    for _ in range(repeats):
        start = clock()
        result = work()
        times.append(clock() - start)
    return min(times), result


def command(*arguments, cwd):
    """Run a command. Gives its wall seconds, and the peak GB of its processes, sharing counted once."""
    start, peak = time.perf_counter(), 0
    with Path(cwd, "benchmark.log").open("w+") as log:
        process = psutil.Popen(
            list(map(str, arguments)), cwd=cwd, stdout=log, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.02 if time.perf_counter() - start < 1 else 0.25)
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
