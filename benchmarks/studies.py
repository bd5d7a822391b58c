"""Each analysis through `rheumrisk run` and `snakemake`, at three sizes, on SIMULATED data.

Name analyses as arguments to time only those.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import yaml
from common import BIN, ROOT, command, panel_of_five, show, simulated_table, write_genotypes

from rheumrisk.models.stan import compile_program

INTERFACES = {
    "rheumrisk": [BIN / "rheumrisk", "run", "study.yaml"],
    "snakemake": [BIN / "snakemake", "-s", ROOT / "Snakefile", "--configfile", "study.yaml"],
}


def on_a_table(folder, table, predictors):
    table.to_csv(folder / "cohort.csv", index=False)
    data = {"table": "cohort.csv", "id": "id", "simulated": True}
    return {"data": data, "outcome": "ill", "predictors": list(table)[:predictors]}


def main_analysis(folder, rows, **shape):
    return on_a_table(folder, simulated_table(rows, **shape), 14)


def ladder(folder, rows):
    rungs = {
        "first": "number_0 + flag_0",
        "second": "+ number_1 + number_2 + flag_1",
        "third": "+ number_3 + number_0:number_1",
    }
    return main_analysis(folder, rows) | {"models": [], "ladder": {"rungs": rungs}}


def priors(folder, rows):
    prior = {"number_0": {"odds_ratio": 1.06, "interval": [1.02, 1.1]}}
    return on_a_table(folder, simulated_table(rows), 4) | {"models": [], "priors": prior}


def scores(folder, people):
    write_genotypes(folder, people, 10_000)
    sums = {"genotypes": "g.bed", "weights": {"genes": "w.tsv"}}
    rungs = {"first": "number_0", "second": "+ genes"}
    study = on_a_table(folder, simulated_table(people), 1)
    more = {"predictors": ["number_0", "genes"], "scores": sums, "ladder": {"rungs": rungs}}
    return study | more | {"models": []}


def gprob(folder, people):
    return {"gprob": {"diseases": panel_of_five(folder), "ancestry": "no real", "simulate": people}}


def snps(folder, count):
    write_genotypes(folder, 740, count, distinct=count)
    table = simulated_table(740, prevalence=0.5)
    return on_a_table(folder, table, 2) | {"models": [], "snps": {"genotypes": "g.bed"}}


ANALYSES = {
    "main": (main_analysis, (200, 5000, 50_000)),
    "rare": (lambda folder, rows: main_analysis(folder, rows, prevalence=0.01), (5000,)),
    "common": (lambda folder, rows: main_analysis(folder, rows, prevalence=0.5), (5000,)),
    "binary": (lambda folder, rows: main_analysis(folder, rows, numbers=2), (5000,)),
    "ladder": (ladder, (200, 10_000, 100_000)),
    "priors": (priors, (50, 500, 5000)),
    "scores": (scores, (200, 10_000, 100_000)),
    "gprob": (gprob, (10_000, 1_000_000, 10_000_000)),
    "snps": (snps, (200, 2000, 20_000)),
}


def time_study(folder, study, interfaces=tuple(INTERFACES)):
    (folder / "study.yaml").write_text(yaml.safe_dump(study | {"results": "out"}, sort_keys=False))
    row, tables = {}, set()
    for name in interfaces:
        row[f"{name}_s"], row[f"{name}_gb"] = command(*INTERFACES[name], "--cores", 2, cwd=folder)
        tables.add(b"".join(map(Path.read_bytes, sorted(folder.glob("out/tables/*")))))
        shutil.rmtree(folder / "out")
    return row | ({"same_tables": len(tables) == 1} if len(interfaces) > 1 else {})


def main(names):
    compile_program()
    for name in names:
        prepare, sizes = ANALYSES[name]
        rows = []
        for size in sizes:
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                # The odd shapes test the work, which is the same through either command.
                interfaces = list(INTERFACES) if len(sizes) > 1 else ["rheumrisk"]
                rows.append({"size": size} | time_study(folder, prepare(folder, size), interfaces))
        show(name, rows)


if __name__ == "__main__":
    main(sys.argv[1:] or ANALYSES)
