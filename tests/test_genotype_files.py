"""Every format and way of splitting SIMULATED genotypes gives the sums of a plain calculation."""

import gzip
import subprocess
from functools import partial

import numpy as np
import pandas as pd
import pgenlib
import pytest
from bgen import BgenWriter
from running import rheumrisk, table
from test_download import cached, server  # noqa: F401
from test_score_layouts import needs_plink, vcf

from rheumrisk.analyses.scores import sources, summing
from rheumrisk.analyses.scores.command import write_scores
from rheumrisk.analyses.scores.scoring import combine_sources, score_files
from rheumrisk.analyses.scores.settings import Matching, Sample
from rheumrisk.analyses.scores.source_scores import Scorer
from rheumrisk.analyses.scores.steps import read_score_weights, sum_source
from rheumrisk.analyses.scores.weight_store import WeightStore
from rheumrisk.analyses.snps.panel import load_panel
from rheumrisk.analyses.snps.settings import Snps
from rheumrisk.errors import StudyError
from rheumrisk.genotypes.formats import open_genotypes
from rheumrisk.genotypes.simulated import invented_variants, write_bed
from rheumrisk.tables import parts

WEIGHTS = ["first.tsv", "second.tsv"]


class Cohort:
    """Genotypes, and two scores: one on every variant, and one on some, shuffled and of any type."""

    def __init__(self, people=45, count=110):
        random = np.random.default_rng(people)
        self.variants = invented_variants(count, random)
        self.ids = pd.Series([f"P{n}" for n in range(people)])
        self.copies = random.binomial(2, self.variants.frequency, (people, count)).astype(float)
        self.copies[1:, 40:][random.random((people - 1, count - 40)) < 0.1] = np.nan
        first = self.variants.drop(columns="frequency").assign(effect_type="additive")
        second = self.variants.sample(frac=0.6, random_state=0).drop(columns="id")
        second = second.rename(columns={"effect_allele": "a2", "other_allele": "a1"})
        second["effect_type"] = random.choice(["additive", "dominant", "recessive"], len(second))
        self.weights = [w.assign(beta=random.normal(size=len(w)).round(3)) for w in (first, second)]
        for name, weights in zip(WEIGHTS, self.weights, strict=True):
            weights.to_csv(name, sep="\t", index=False)

    def write(self, path, variants=slice(None), people=slice(None)):
        write_bed(path, self.copies[people][:, variants], self.variants[variants], self.ids[people])
        return str(path)

    def sums(self):
        found = np.zeros((len(self.ids), 2))
        for number, weights in enumerate(self.weights):
            for row in weights.itertuples():
                copies = self.copies[:, row.Index]
                copies = 2 - copies if number else copies
                times = {"additive": [0, 1, 2], "dominant": [0, 1, 1], "recessive": [0, 0, 1]}
                f = row.frequency if number else np.nanmean(copies) / 2
                mean = np.dot(times[row.effect_type], [(1 - f) ** 2, 2 * f * (1 - f), f**2])
                counted = np.interp(copies, [0, 1, 2], times[row.effect_type])
                found[:, number] += row.beta * np.where(np.isnan(copies), mean, counted)
        return pytest.approx(found, abs=1e-10)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def packing(monkeypatch):
    """Small files take the path of large ones, in many pieces."""
    for name, value in {"WORTH_PACKING": 0, "_PER_TASK": 2**12, "_PACKED_AT_ONCE": 2**10}.items():
        monkeypatch.setattr(summing, name, value)


def score(genotypes, weights=WEIGHTS, cores=1):
    return score_files(Sample(genotypes=genotypes), weights, Matching(), cores)


def plink(*options):
    subprocess.run(
        ["plink2", "--memory", "640", *map(str, options)], check=True, capture_output=True
    )


def as_pgen(cohort, tmp_path, dosages=None):
    cohort.write(tmp_path / "g.bed")
    for old, new in (("g.bim", "g.pvar"), ("g.fam", "g.psam")):
        (tmp_path / old).rename(new)
    stored = np.ascontiguousarray(np.nan_to_num(cohort.copies.T, nan=-9))
    with pgenlib.PgenWriter(b"g.pgen", *cohort.copies.shape, dosage_present=bool(dosages)) as file:
        if dosages:
            file.append_dosages_batch(stored)
        else:
            file.append_biallelic_batch(stored.astype(np.int8))
    return "g.pgen"


@pytest.mark.parametrize("people", [1, 45, 1311])
@pytest.mark.parametrize("kind", ["bed", "pgen"])
def test_packed_calls_give_the_plain_sums_whatever_the_cores(tmp_path, request, people, kind):
    cohort = Cohort(people)
    path = cohort.write(tmp_path / "g.bed") if kind == "bed" else as_pgen(cohort, tmp_path)
    plain = score(path)
    request.getfixturevalue("packing")
    one, three = score(path), score(path, cores=3)
    assert plain.sums == cohort.sums()
    assert one.sums == cohort.sums()
    assert np.array_equal(one.sums, three.sums)
    assert one.called == pytest.approx(plain.called)
    assert one.log.missing[:110].tolist() == np.isnan(cohort.copies).sum(axis=0).tolist()


def test_dosages_are_never_packed_into_calls(tmp_path, packing):
    cohort = Cohort()
    cohort.copies[:, -1] = np.arange(45) / 32
    assert score(as_pgen(cohort, tmp_path, dosages=True)).sums == cohort.sums()


def test_long_files_are_read_in_parts(tmp_path, monkeypatch):
    cohort = Cohort()
    whole = score(path := cohort.write(tmp_path / "g.bed"))
    monkeypatch.setattr(parts, "PART_CHARACTERS", 1800)
    monkeypatch.setattr(summing, "_TERMS_IN_MEMORY", 128)
    for log in ("log.tsv", "log.parquet", "log.xlsx"):
        write_scores(
            [path, *WEIGHTS], None, None, Matching(), tmp_path / "o.tsv", tmp_path / log, 1
        )
        read = {
            "tsv": table,
            "parquet": pd.read_parquet,
            "xlsx": partial(pd.read_excel, engine="openpyxl"),
        }[log[4:]]
        assert read(log)[["score", "variant", "missing"]].equals(
            whole.log[["score", "variant", "missing"]]
        )
    assert table("o.tsv").iloc[:, 1:].to_numpy() == cohort.sums()
    lines = (tmp_path / "first.tsv").read_text().splitlines(keepends=True)
    for last, fault in (
        (lines[1], "sim1 already has"),
        ("x\tA\tG\t1\t1\tadditive\ty\n", "'y' in 'beta'"),
    ):
        (tmp_path / "first.tsv").write_text("".join([*lines, last]))
        with pytest.raises(StudyError, match=f"row 112: {fault}"):
            score(path)


def test_a_file_for_each_chromosome(tmp_path, packing):
    cohort = Cohort()
    shuffled = np.random.default_rng(0).permutation(45)
    cohort.copies[-1, 100:] = np.nan
    cohort.write(tmp_path / "chr2.bed", slice(50))
    cohort.write(tmp_path / "chr10.bed", slice(50, 100), shuffled)
    # As in biobanks, a few people lack the last chromosome.
    cohort.write(tmp_path / "chrX.bed", slice(100, None), slice(44))
    for names in ("chr*.bed", "chr*", ["chr2", "chr10.bed", "chrX.bed"]):
        assert score(names).sums == cohort.sums()
    people = pd.DataFrame({"id": cohort.ids, "case": np.arange(45) % 2})
    split, joined = (
        load_panel(people, Snps(genotypes=names))
        for names in ("chr*.bed", cohort.write(tmp_path / "all.bed"))
    )
    assert np.array_equal(split[0].copies, joined[0].copies, equal_nan=True)
    with pytest.raises(StudyError, match=r"sim1 is in both chr2\.bed and all\.bed"):
        score(["chr2.bed", "all.bed"])
    with pytest.raises(StudyError, match=r"chr2\.bed has 1 people who are not in chrX\.bed"):
        score(["chrX.bed", "chr2.bed"])


def test_one_large_file_is_a_job_for_each_chromosome(tmp_path, monkeypatch):
    cohort = Cohort()
    cohort.variants.loc[0, "chrom"] = 23
    path = cohort.write(tmp_path / "g.bed")
    cohort.weights[0] = cohort.weights[0].drop(columns=["chrom", "pos"])
    cohort.weights[0].to_csv("first.tsv", sep="\t", index=False)
    monkeypatch.setattr(sources, "LARGE_BYTES", 1000)
    found, store = sources.find_sources([path]), tmp_path / "weights.arrow"
    read_score_weights({"grs": "first.tsv"}, [], Matching(), store)
    jobs = [
        {"matches": tmp_path / f"{n}.arrow", "totals": tmp_path / f"{n}.npy"} for n in range(23)
    ]
    for number, targets in enumerate(jobs, start=1):
        sum_source(store, found, number, None, Matching(), 1, targets)
    scored = combine_sources(
        Scorer(WeightStore(store), Matching()),
        Sample(genotypes=path),
        open_genotypes(tmp_path / "g.bed").people,
        sum(np.load(each["totals"]) for each in jobs),
        [each["matches"] for each in jobs],
    )
    assert scored.sums == pytest.approx(cohort.sums().expected[:, :1])


def test_the_same_iid_in_two_families_and_mixed_white_space(tmp_path):
    cohort = Cohort(3)
    path = cohort.write(tmp_path / "g.bed")
    (tmp_path / "g.fam").write_text("A 1\t0  0 1 -9\r\n A\t2\t0\t0\t2\t-9\n\nB  1 0\t0 0 -9")
    bim = tmp_path / "g.bim"
    bim.write_text(bim.read_text().replace("\tsim1", "  sim1").replace("0\tC", "0 \tC"))
    found = score(path)
    assert found.sums == cohort.sums()
    assert found.people.id.tolist() == ["A_1", "A_2", "B_1"]
    assert "FID_IID" in next(found.notes)
    (tmp_path / "g.fam").write_text("".join(f"0\tMary {n}\t0\t0\t2\t-9\n" for n in range(3)))
    assert score(path).people.id[0] == "Mary 0"


@pytest.mark.parametrize("phased", [False, True])
def test_bgen_with_three_alleles_one_x_and_a_missing_call(tmp_path, phased):
    nan = np.nan
    by_haplotype = [[0, 1, 0, 0, 0.2, 0.8], [0, 0.4, 0.6, nan, nan, nan], [nan] * 6]
    by_genotype = [[0, 0, 0.2, 0, 0.8, 0], [0, 0.4, 0.6, nan, nan, nan], [nan] * 6]
    with BgenWriter("g.bgen", 3) as file:
        calls = np.array(by_haplotype if phased else by_genotype)
        ploidy = np.array([2, 1, 2], np.uint8)
        file.add_variant("v1", "rs1", "0X", 100, ["A", "C", "G"], calls, ploidy, phased)
    (tmp_path / "w.csv").write_text("chr,pos,a1,a2,beta,freq\nX,100,G,A,1,0.25\nX,100,C,A,10,0.5\n")
    with pytest.raises(StudyError, match=r"does not name its people.* g\.sample"):
        score("g.bgen", ["w.csv"])
    (tmp_path / "g.sample").write_text("ID_1 ID_2 missing\n0 0 0\nF a 0\nF b 0\nF c 0\n")
    assert score("g.bgen", ["w.csv"]).sums[:, 0] == pytest.approx([12.8, 9.2, 10.5], abs=1e-5)
    (tmp_path / "g.bgen").write_bytes((tmp_path / "g.bgen").read_bytes()[:-9])
    with pytest.raises(StudyError, match="cannot be read as BGEN"):
        score("g.bgen", ["w.csv"])


@needs_plink
def test_every_export_of_plink_gives_plinks_sums(tmp_path, packing):
    cohort = Cohort()
    cohort.write(tmp_path / "g.bed")
    plink(
        "--bfile",
        "g",
        "--score",
        "first.tsv",
        1,
        2,
        7,
        "header",
        "cols=scoresums",
        "--nonfounders",
        "--bad-freqs",
    )
    theirs = table("plink2.sscore").SCORE1_SUM
    exports = {
        "a.raw": ["--export", "A"],
        "b.raw": ["--export", "A", "include-alt", "spaces"],
        "c.bgen": ["--export", "bgen-1.1"],
        "d.bgen": ["--export", "bgen-1.2", "ref-first", "bits=8"],
        "e.bgen": ["--export", "bgen-1.3"],
        "f.vcf.gz": ["--export", "vcf", "bgz"],
        "h.bcf": ["--export", "bcf"],
        "i.pgen": ["--make-pgen", "vzs"],
    }
    for name, options in exports.items():
        plink("--bfile", "g", *options, "--out", name[0])
        found = score(name, ["first.tsv"])
        assert found.people.id.tolist() == cohort.ids.tolist()
        assert found.sums[:, 0] == pytest.approx(theirs, abs=1e-4), name


@needs_plink
def test_phased_calls_with_several_alts_are_packed(tmp_path, packing):
    (tmp_path / "g.vcf").write_text(
        vcf("1 100 rs1 A C,G . GT 1|2 0|0 2|2", "1 200 rs2 C T . GT 0|1 1|1 0|0")
    )
    plink("--vcf", "g.vcf", "--make-pgen", "--out", "g")
    (tmp_path / "w.csv").write_text("id,a1,a2,beta\nrs1,G,A,1\nrs1,A,C,10\nrs2,C,T,100\n")
    genotypes = open_genotypes(tmp_path / "g.pgen")
    assert len(pd.concat(genotypes.variants())) == 2
    assert genotypes.can_pack
    assert score("g.pgen", ["w.csv"]).sums[:, 0].tolist() == [101, 20, 202]


@needs_plink
@pytest.mark.parametrize("name", ["phased.bgen", "unphased.bgen"])
def test_real_bgen_files_give_plinks_sums(genetics, name):
    path, people = genetics / "bgen" / name, genetics / "bgen/phased.sample"
    plink(
        "--bgen", path, "ref-last", "--sample", people, "--make-pgen", "--sort-vars", "--out", "g"
    )
    records = pd.read_csv("g.pvar", sep="\t").drop_duplicates("ID", keep=False)
    weights = pd.DataFrame({"id": records.ID, "a1": records.ALT, "beta": np.sin(records.POS)})
    weights.to_csv("w.tsv", sep="\t", index=False)
    plink("--pfile", "g", "--score", "w.tsv", "header", "cols=scoresums")
    ours = score_files(Sample(genotypes=str(path)), ["w.tsv"], Matching(keep_ambiguous=True))
    assert ours.people.id.tolist() == table("plink2.sscore")["#IID"].tolist()
    assert ours.sums[:, 0] == pytest.approx(table("plink2.sscore").SCORE1_SUM, abs=1e-4)


@pytest.mark.slow
def test_a_study_downloads_on_the_submit_host_and_sums_each_file_in_a_job(tmp_path, server, cached):  # noqa: F811
    cohort = Cohort()
    cohort.write(tmp_path / "chr1.bed", slice(50))
    cohort.write(tmp_path / "chr2.bed", slice(50, None))
    body = gzip.compress(b"#pgs_id=PGS999999\n" + (tmp_path / "second.tsv").read_bytes())
    server.answers["/PGS999999/ScoringFiles/Harmonized/PGS999999_hmPOS_GRCh38.txt.gz"] = [
        {"body": body}
    ]
    pd.DataFrame({"id": cohort.ids, "ill": np.arange(45) % 2}).to_csv("people.csv", index=False)
    (tmp_path / "study.yaml").write_text(
        "results: out\ndata: {table: people.csv, id: id}\noutcome: ill\npredictors: [a, b]\n"
        f"models: []\nscores:\n  genotypes: chr*.bed\n  catalog: {server.url}\n"
        "  weights: {a: first.tsv, b: PGS999999}\n"
    )
    rheumrisk(tmp_path, "run", "study.yaml", "scores", "--cores", 1)
    assert pd.read_parquet("out/scores/scores.parquet")[["a", "b"]].to_numpy() == cohort.sums()
    assert table("out/scores/summary.tsv").weights.tolist() == [110, 66]
    assert len(list(tmp_path.glob("out/logs/sum_own_genotypes_*"))) == 2
