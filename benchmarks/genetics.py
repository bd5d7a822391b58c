"""Scoring beside PLINK 2, the G-PROB simulation and the SNP tests, on SIMULATED genotypes."""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pgenlib
import pyarrow as pa
import pyarrow.csv
import statsmodels.api as sm
from common import BIN, command, panel_of_five, show, timed, write_genotypes
from threadpoolctl import threadpool_limits

from rheumrisk.analyses.gprob.diagnosis import build_model
from rheumrisk.analyses.gprob.evaluation import evaluate, simulate_cases
from rheumrisk.analyses.gprob.settings import Gprob
from rheumrisk.analyses.scores.scoring import score_files
from rheumrisk.analyses.scores.settings import Matching, Sample
from rheumrisk.analyses.snps.counts import count_genotypes, table_tests
from rheumrisk.analyses.snps.regression import additive_fits


def plink(folder, *options):
    subprocess.run(["plink2", *map(str, options), "--silent"], cwd=folder, check=True)


def made(folder, write, *sizes):
    """Files are written once, so that a folder that is kept can be used again."""
    if not (folder / "made").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write(folder, *sizes)
        (folder / "made").touch()
    return folder


def write_calls(folder, people, count):
    write_genotypes(folder, people, count)
    plink(folder, "--bfile", "g", "--make-pgen", "--out", "g")


def write_dosages(folder, people, count):
    """As imputation gives them: none is missing, and a third are not whole numbers."""
    write_genotypes(folder, people, count)
    for old, new in (("g.bim", "g.pvar"), ("g.fam", "g.psam")):
        (folder / old).rename(folder / new)
    (folder / "g.bed").unlink()
    random, shape = np.random.default_rng(0), (100, people)
    calls = random.binomial(2, random.uniform(0.05, 0.5, (100, 1)), shape)
    dosages = (calls + random.normal(0, 0.1, shape) * (random.random(shape) < 0.55)).clip(0, 2)
    with pgenlib.PgenWriter(bytes(folder / "g.pgen"), people, count, dosage_present=True) as file:
        for _ in range(count // len(dosages)):
            file.append_dosages_batch(dosages)


def write_genome_wide(folder, people, count):
    """Three scores: by ID and position, compressed; by position; and a sixth of them by ID, shuffled."""
    random, width = np.random.default_rng(0), people // 4
    chrom = 1 + np.arange(count) * 22 // count
    pairs = pd.DataFrame([["A", "G"], ["C", "T"], ["G", "T"], ["CAT", "C"]], columns=["a1", "a2"])
    variants = pairs.take(random.choice(4, count, p=[0.35, 0.35, 0.25, 0.05])).reset_index(
        drop=True
    )
    variants = variants.assign(
        rsid="rs" + pd.Series(random.permutation(count) * 97).astype(str),
        chr=chrom,
        pos=1 + 400 * (np.arange(count) - np.searchsorted(chrom, chrom)),
        cm=0,
    )
    codes = random.choice(4, (1000, width, 4), p=[0.1, 0.01, 0.4, 0.49]) @ [1, 4, 16, 64]
    rows = codes.astype(np.uint8)[random.integers(1000, size=count)]
    (folder / "g.bed").write_bytes(b"\x6c\x1b\x01" + rows.tobytes())
    (folder / "g.fam").write_text("".join(f"0 {n + 1} 0 0 0 -9\n" for n in range(people)))
    tables = {
        "g.bim": variants[["chr", "rsid", "cm", "pos", "a1", "a2"]],
        "w.tsv.zst": variants[["rsid", "a1", "a2", "chr", "pos"]],
        "by_position.tsv": variants[["chr", "pos", "a1", "a2"]],
        "by_id.tsv": variants[["rsid", "a1", "a2"]].sample(frac=1 / 6, random_state=0),
    }
    for name, table in tables.items():
        if is_weights := name != "g.bim":
            table.insert(2, "beta", random.normal(0, 1e-3, len(table)).round(8))
        options = pyarrow.csv.WriteOptions(
            include_header=is_weights, delimiter="\t", quoting_style="none", quoting_header="none"
        )
        with pa.output_stream(folder / name) as stream:
            pyarrow.csv.write_csv(
                pa.Table.from_pandas(table, preserve_index=False), stream, options
            )


def beside_plink(folder, genotypes, weights, plinks_weights, *options, cores=2):
    """Both programs' times, and how far the first score's sums differ. PLINK prints six digits."""
    flag = "--bfile" if genotypes.endswith("bed") else "--pfile"
    ours = ["score", genotypes, *weights, "--keep-ambiguous", "--cores", cores, "-o", "ours.tsv"]
    theirs = [flag, "g", "--score", plinks_weights, "header", "cols=scoresums", *options]
    seconds, memory = command(BIN / "rheumrisk", *ours, cwd=folder)
    peer, _ = command("plink2", *theirs, "--threads", cores, cwd=folder)
    sums = pd.read_csv(folder / "ours.tsv", sep="\t").iloc[:, 1]
    gap = (sums - pd.read_csv(folder / "plink2.sscore", sep="\t").SCORE1_SUM).abs().max()
    return {
        "files": f"{folder.name}/{genotypes}",
        "scores": len(weights),
        "cores": cores,
        "ours_s": seconds,
        "peak_gb": memory,
        "plink2_s": peer,
        "ratio": peer / seconds,
        "largest_gap": gap,
    }


def biobank(files):
    folder = made(files / "50000x100000", write_calls, 50_000, 100_000)
    # The first use of the packed loops compiles them, once for an installation.
    command(BIN / "rheumrisk", "score", "g.pgen", "w.tsv", "-o", "ours.tsv", cwd=folder)
    rows = [
        beside_plink(folder, name, ["w.tsv"], "w.tsv", cores=cores)
        for name in ("g.bed", "g.pgen")
        for cores in (2, 1)
    ]
    show("rheumrisk score: people x variants, with 1% of calls missing", rows)


def shapes(files):
    rows = [
        beside_plink(made(files / name, write, *sizes), "g.pgen", ["w.tsv"], "w.tsv")
        for name, write, *sizes in (
            ("200x100", write_calls, 200, 100),
            ("500000x4000", write_calls, 500_000, 4000),
            ("20000x50000-dosages", write_dosages, 20_000, 50_000),
        )
    ]
    folder = made(files / "50000x100000", write_calls, 50_000, 100_000)
    weights = pd.read_csv(folder / "w.tsv", sep="\t").iloc[:, :3]
    betas = {f"w{n}.tsv": np.roll(weights.beta, n) for n in range(5)}
    for name, beta in betas.items():
        weights.assign(beta=beta).to_csv(folder / name, sep="\t", index=False)
    weights.iloc[:, :2].assign(**betas).to_csv(folder / "five.tsv", sep="\t", index=False)
    rows.append(beside_plink(folder, "g.bed", list(betas), "five.tsv", "--score-col-nums", "3-7"))
    show("rheumrisk score on other shapes", rows)


def genome_wide(files):
    folder = made(files / "200x6600000", write_genome_wide, 200, 6_600_000)
    weights = ["w.tsv.zst", "by_position.tsv", "by_id.tsv"]
    row = beside_plink(folder, "g.bed", weights, weights[0])
    show(
        "Scores of 6.6, 6.6 and 1.1 million variants, with their log (PLINK sums the first)", [row]
    )


def tables(files):
    rows, random = [], np.random.default_rng(0)
    for count in (200, 2000, 20_000):
        names = [f"rs{n}" for n in range(count)]
        counts = pd.DataFrame(random.integers(3, size=(500, count)), columns=names)
        counts.rename_axis("id").to_csv(files / "table.csv")
        pd.DataFrame({"rsid": names, "beta": 0.1}).to_csv(files / "table-weights.csv", index=False)
        arguments = Sample(genotypes=str(files / "table.csv")), [str(files / "table-weights.csv")]
        seconds, _ = timed(partial(score_files, *arguments, Matching()))
        rows.append({"variants": count, "seconds": seconds, "ms_a_variant": 1000 * seconds / count})
    show("A table of genotypes of 500 people, without start-up", rows)


def million_people(folder):
    """Build a panel of five diseases on 250 variants, simulate a million people, and evaluate."""
    diseases = panel_of_five(folder)
    model, _ = build_model(Gprob(diseases=diseases, ancestry="no real", shrinkage=1), 0)
    tables = evaluate(model, {"simulation": simulate_cases(model, 1_000_000, 0)}, {}, 0)
    tables["gprob_summary"].to_csv(folder / "summary.csv")


def association(snps, people):
    random = np.random.default_rng(0)
    copies = random.binomial(2, random.uniform(0.05, 0.5, (snps, 1)), (snps, people)).astype(
        np.float32
    )
    copies[random.random(copies.shape) < 0.02] = np.nan
    case, ones = np.arange(people) % 2 == 0, np.ones((people, 1))
    ours, found = timed(
        lambda: table_tests(count_genotypes(copies, case)).join(additive_fits(copies, case, ones)),
        2,
    )
    theirs, fits = timed(
        lambda: [
            sm.Logit(case * 1.0, sm.add_constant(row.astype(float)), missing="drop")
            .fit(disp=0)
            .params[1]
            for row in copies[:200]
        ]
    )
    theirs *= snps / 200
    return {
        "snps": snps,
        "people": people,
        "all_tests_s": ours,
        "statsmodels_fits_s": theirs,
        "ratio": theirs / ours,
        "largest_gap": np.abs(found.beta[:200] - fits).max(),
    }


def gprob(files):
    seconds, memory = command(
        sys.executable, __file__, "million_people", "--files", files, cwd=files
    )
    summary = pd.read_csv(files / "summary.csv")[["n", "slope", "log_loss", "prevalence_log_loss"]]
    show(
        "G-PROB: a million people, from start-up to tables",
        summary.assign(seconds=seconds, peak_gb=memory),
    )


def snps(files):
    with threadpool_limits(1):
        show(
            "Association (statsmodels EXTRAPOLATED from 200 SNPs)",
            [association(5742, n) for n in (200, 740, 7400)],
        )


def main():
    every = [biobank, shapes, genome_wide, tables, gprob, snps]
    parts = {each.__name__: each for each in (*every, million_people)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=parts, help="Default: all.")
    parser.add_argument(
        "--files", type=Path, help="A folder that keeps the 7 GB of simulated files."
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        files = (options.files or Path(scratch)).resolve()
        files.mkdir(parents=True, exist_ok=True)
        for part in [parts[name] for name in options.parts] or every:
            part(files)


if __name__ == "__main__":
    main()
