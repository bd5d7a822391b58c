"""Layouts of weights and genotypes that are easy to sum wrongly. Everyone here is made up."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from test_scores import files, score  # noqa: F401

from rheumrisk.analyses.scores.scoring import score_files
from rheumrisk.analyses.scores.settings import Matching, Sample
from rheumrisk.errors import StudyError

GT = '##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
DS = '##FORMAT=<ID=DS,Number=A,Type=Float,Description="">\n'
END = '##INFO=<ID=END,Number=1,Type=Integer,Description="">\n'
SNP = "1 100 rs1 A G . GT 0/0 0/1 1/1"
SECOND = "1 200 rs2 C T . GT 0/0 0/1 1/1"
ON_G = "rsid,effect_allele,other_allele,beta\nrs1,G,A,1"
needs_plink = pytest.mark.skipif(not shutil.which("plink2"), reason="needs plink2")


def vcf(*records, header=GT + DS + END):
    """Each record is CHROM POS ID REF ALT INFO FORMAT, and the calls of three people."""
    lines = [
        ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", "a", "b", "c"]
    ]
    lines += [[*fields[:5], ".", ".", *fields[5:]] for fields in map(str.split, records)]
    contigs = "##contig=<ID=1>\n##contig=<ID=X>\n"
    return f"##fileformat=VCFv4.2\n{header}{contigs}" + "".join("\t".join(n) + "\n" for n in lines)


@pytest.fixture
def scored(files):  # noqa: F811
    def run(genotypes, weights, **matching):
        name = "g.vcf" if genotypes.startswith("##") else "g.txt"
        return score(files(name, genotypes), files("w.csv", weights + "\n"), **matching)

    return run


def sums(found):
    return pytest.approx(found.table.iloc[:, 1].tolist(), abs=1e-6, nan_ok=True)


@pytest.mark.parametrize(
    "header",
    ["SNP,EA,NEA,BETA", "ID,ALLELE1,ALLELE0,BETA", "rsid,a1,a0,beta", "ID,A1,OMITTED,BETA"],
)
def test_the_effect_allele_is_known_by_other_programs_headers(scored, header):
    assert sums(scored(vcf(SNP), f"{header}\nrs1,A,G,0.5")) == [1, 0.5, 0]


@pytest.mark.parametrize(
    "weights",
    [
        "MarkerName\tAllele1\tAllele2\tFreq1\tEffect\tStdErr\nrs1\ta\tg\t0.25\t0.5\t1",
        "CHR POS MarkerID Allele1 Allele2 AF_Allele2 BETA\n1 100 rs1 G A 0.25 0.5",
        "ref\talt\trsids\tbeta\tsebeta\taf_alt\nG\tA\trs7,rs1\t0.5\t1\t0.25",
        "#CHROM\tPOS\tID\tREF\tALT\tA1\tA1_FREQ\tBETA\n1\t100\t.\tA\tG\tA\t0.25\t0.5",
        "chr rs ps n_miss allele1 allele0 af beta\n1 rs1 100 0 A G 0.25 0.5",
        "SNP A1 A2 freq b se\nrs1 A G 0.25 0.5 1",
        "  CHR   SNP   BP  A1\tA2  EAF   BETA \n    1   rs1\t100   A   G 0.25    0.5 ",
        "SNP\tA1\tA2\tEAF\tBETA\nrs1 A\t\tG 0.25\t0.5",
        "SNP\tA1\tA2\tEAF\tBETA\rrs1\tA\tG\t0.25\t0.5\r",
    ],
    ids=["METAL", "SAIGE", "FinnGen", "PLINK 2", "GEMMA", "GCTA", "aligned", "mixed", "old Mac"],
)
def test_the_results_of_gwas_programs_are_read(scored, weights):
    found = scored(vcf(SNP.replace("0/1", "./.")), weights)
    assert found.sums[:, 0].tolist() == [1, 0.25, 0]


def test_unknown_headers_are_asked_for_and_can_be_given(scored):
    weights = "name,first,second,A1FREQ,size\nrs1,G,A,0.9,0.5"
    headers = {"id": "name", "effect_allele": "second", "other_allele": "first"}
    with pytest.raises(StudyError, match="--header effect_allele=NAME"):
        scored(vcf(SNP), weights)
    with pytest.raises(StudyError, match=r"has name, first, second, A1FREQ, size\. Say which"):
        scored(vcf(SNP), weights, headers=headers)
    with pytest.raises(StudyError, match="no column 'sise'"):
        scored(vcf(SNP), weights, headers=headers | {"beta": "sise"})
    # The frequency is of another allele, so the file's own fills the missing call.
    found = scored(vcf(SNP.replace("0/1", "./.")), weights, headers=headers | {"beta": "size"})
    assert found.sums[:, 0].tolist() == [1, 0.5, 0]


@pytest.mark.parametrize("alleles", ["Allele1,Allele2", "REF,ALT", "coded,noncoded"])
@pytest.mark.parametrize("genotypes", [vcf(SNP), "id,rs1\na,1\n"])
def test_alleles_under_unclear_headers_are_refused(scored, alleles, genotypes):
    with pytest.raises(StudyError, match="nothing says which allele"):
        scored(genotypes, f"SNP,{alleles},BETA\nrs1,A,G,0.5")


@pytest.mark.parametrize("genotypes", [vcf(SNP), "id,rs1\na,AG\n", "id,rs1_A\na,1\n"])
def test_a_weight_with_no_effect_allele_never_counts_alt(scored, genotypes):
    with pytest.raises(StudyError, match="no effect allele"):
        scored(genotypes, "SNP,BETA\nrs1,0.5")


@pytest.mark.parametrize("second_id", ["rs1", "."])
def test_ref_is_counted_against_every_record_of_a_split_site(scored, second_id):
    split = vcf("1 100 rs1 A C . GT 0/0 0/1 0/1", f"1 100 {second_id} A G . GT 0/0 0/0 0/1")
    joined = vcf("1 100 rs1 A C,G . GT 0/0 0/1 1/2")
    for genotypes in (split, joined):
        assert sums(scored(genotypes, "rsid,effect_allele,beta\nrs1,A,1")) == [2, 1, 0]


def test_a_split_site_is_as_ambiguous_as_a_joined_one(scored):
    with pytest.raises(StudyError, match="A/T or C/G"):
        scored(vcf(SNP, "1 100 rs1 A T . GT 0/0 0/0 0/0"), "rsid,effect_allele,beta\nrs1,A,1")


def test_a_deletion_is_not_taken_for_the_snp_beside_it(scored):
    deletion = "1 100 . AT A . GT 0/0 0/0 0/1"
    for genotypes in (vcf(deletion, SNP), vcf(deletion)):
        with pytest.raises(StudyError, match="unclear which variant"):
            scored(genotypes, "chr,pos,effect_allele,beta\n1,100,A,1")
    for weights in ("chr,pos,a1,a2,beta\n1,100,A,G,1", "rsid,chr,pos,a1,beta\nrs1,1,100,A,1"):
        assert sums(scored(vcf(deletion, SNP), weights)) == [2, 1, 0]


def test_an_insertion_is_not_taken_for_the_deletion_with_its_alleles(scored):
    both = vcf("1 100 . AT A . GT 0/0 0/0 0/1", "1 100 . A AT . GT 0/1 0/0 0/0")
    with pytest.raises(StudyError, match="unclear which variant"):
        scored(both, "chr,pos,a1,a2,beta\n1,100,AT,A,1")


def test_effect_types(scored):
    weights = "rsid,a1,a2,beta,effect_type\nrs1,G,A,1,"
    assert sums(scored(vcf(SNP), weights + "recessive")) == [0, 0, 1]
    assert sums(scored(vcf(SNP), weights + "Dominant")) == [0, 1, 1]
    with pytest.raises(StudyError, match=r"row 2: 'overdominant' .* not additive"):
        scored(vcf(SNP), weights + "overdominant")


@pytest.mark.parametrize(
    ("record", "header", "expected"),
    [
        ("1 100 rs1 A G . GT:DS 0/0:0.1 0/1:0.9 1/1:.", GT, [0.1, 0.9, 2]),
        ("1 100 rs1 A C,G . GT:DS 0/0:0.1 0/2:0.9 1/1:2", GT + DS, [0, 1, 0]),
        ("1 100 rs1 A G,C . GT:DS 0/0:0.1,0 0/2:0.9 1/1:1.9,0", GT + DS, [0.1, 0, 1.9]),
        ("1 100 rs1 A G . GT:DS .:0.9 ./.:0.9 0/1:0.9", GT + DS, [0.9, 0.9, 0.9]),
        ("1 100 rs1 A G . GT:DS .:0.9 .:0.2 .:1.5", GT + DS, [0.9, 0.2, 1.5]),
        ("X 100 rs1 A G . GT:DS 1:0.9 .:0.9 .:1.5", GT + DS, [1.8, 1.8, 1.5]),
        ("1 100 rs1 A G . GT:DS 0/1:-1 0/1:0.9 0/0:0", GT + DS, [1, 0.9, 0]),
    ],
    ids=["undeclared", "one for two", "one short", "dot", "all dots", "X", "negative"],
)
def test_dosages(scored, record, header, expected):
    assert sums(scored(vcf(record, header=header), ON_G)) == expected


@pytest.mark.parametrize("again", ["rs1,G,A,1", "RS1,A,G,-1"])
def test_a_repeated_weight_is_refused_in_a_users_table_and_logged_in_a_published_one(scored, again):
    with pytest.raises(StudyError, match=r"(?i)row 3: rs1 already has a weight"):
        scored(vcf(SNP), f"{ON_G}\n{again}")
    published = scored(vcf(SNP), f"#pgs_id=PGS999999\n{ON_G}\nrs1,G,A,1")
    assert sums(published) == [0, 2, 4]
    assert "1 matched to the same variant as an earlier weight" in next(published.notes)


def test_a_person_with_no_calls_has_no_score_and_one_with_few_is_named(scored):
    found = scored(
        "id,rs1,rs2\nwhole,AG,CT\nsparse,GG,--\nfailed,--,--\n",
        "rsid,a1,a2,beta,freq\nrs1,G,A,1,0.5\nrs2,T,C,10,0.25",
    )
    assert sums(found) == [11, 7, np.nan]
    assert list(found.notes)[1:] == [
        "w: No call at all in 1 of 3 people (failed).",
        "w: Calls for under half of the weight in 1 of 3 people (sparse).",
    ]


def test_a_weight_with_no_place_is_logged_and_matches_nothing(scored):
    genotypes = vcf(SNP, "1 300 . C T . GT 1/1 1/1 1/1")
    found = scored(genotypes, "chr,pos,a1,a2,beta\n1,100,G,A,1\n,,T,C,0.01\n,300,T,C,0.01")
    assert sums(found) == [0, 1, 2]
    assert found.match_log.fate.tolist() == ["matched", *["left out: no ID or position"] * 2]


def test_a_site_with_no_calls_is_left_out_and_counts_against_the_overlap(scored):
    genotypes = vcf(SNP, "1 200 rs2 C . . GT ./. ./. ./.")
    found = scored(genotypes, f"{ON_G}\nrs2,T,C,0.01")
    assert sums(found) == [0, 1, 2]
    assert found.match_log.used.tolist() == [True, False]
    with pytest.raises(StudyError, match=r"Only 50% .* nobody has a call"):
        scored(genotypes, f"{ON_G}\nrs2,T,C,1")


@pytest.mark.parametrize("other", ["<NON_REF>", "<*>"])
def test_reference_calls_count_and_blocks_of_them_need_positions(scored, other):
    first, weights = f"1 100 rs1 A G,{other} . GT 0/0 0/1 1/1", f"{ON_G}\nrs2,C,T,0.1"
    assert sums(scored(vcf(first, f"1 200 rs2 C {other} . GT 0/0 0/0 0/0"), weights)) == [
        0.2,
        1.2,
        2.2,
    ]
    with pytest.raises(StudyError, match="blocks of reference calls"):
        scored(vcf(first, f"1 190 . T {other} END=210 GT 0/0 0/0 0/0"), weights)


BLOCK = "1 11 . T <NON_REF> END=20 GT:DP 0/0:30 0/0:0 0/0:12"
DP = '##FORMAT=<ID=DP,Number=1,Type=Integer,Description="">\n'


def test_a_block_of_reference_calls_takes_its_alleles_from_the_reference_genome(files):  # noqa: F811
    gvcf = files("g.vcf", vcf("1 5 . A G,<NON_REF> . GT 0/0 0/1 1/1", BLOCK, header=GT + END + DP))
    weights = files(
        "w.csv",
        "chr,pos,a1,a2,beta,freq\n1,5,G,A,1,0.5\n1,11,T,C,10,0.5\n1,15,C,T,100,0.5\n"
        "1,20,A,G,1000,0.5\n1,15,C,CT,1,0.5\n1,21,G,A,1,0.5\n",
    )

    def with_genome(bases):
        fasta = bases and str(files("genome.fa", f">chr1 made up\n{bases[:12]}\n{bases[12:]}\n"))
        return score_files(Sample(genotypes=str(gvcf), fasta=fasta), [str(weights)], Matching())

    found = with_genome("AAAAAAAAAA" + "TAAAcAAAAG" + "A")
    # The second person has no reads in the block.
    assert sums(found) == [220, 1111, 222]
    assert found.log.fate[4:].tolist() == ["left out: unclear which variant", "absent"]
    with pytest.raises(StudyError, match=r"1:15 lies in one of its blocks .* --fasta"):
        with_genome(None)
    with pytest.raises(
        StudyError, match=r"not the reference genome .* it has A, and the gVCF has T"
    ):
        with_genome("A" * 21)


@pytest.mark.parametrize(
    "export",
    [
        "# made up\n# rsid\tchromosome\tposition\tgenotype\nrs1\t1\t100\tAG\nrs2\tX\t200\tT\nrs3\t1\t3\t--\n",
        "#made up\nrsid\tchromosome\tposition\tallele1\tallele2\n"
        "rs1\t1\t100\tA\tG\nrs2\t23\t200\tT\tT\nrs3\t1\t3\t0\t0\n",
        'RSID,CHROMOSOME,POSITION,RESULT\n"rs1","1","100","GA"\n"rs2","X","200","TT"\n"rs3","1","3","--"\n',
    ],
    ids=["23andMe", "AncestryDNA", "MyHeritage"],
)  # fmt: skip
def test_a_consumers_raw_data_is_one_person(scored, export):
    weights = "rsid,a1,a2,beta,freq\nrs1,G,A,1,0.1\nrs2,T,C,10,0.1\nrs3,A,C,2,0.25"
    assert scored(export, weights).table.to_numpy().tolist() == [["g", 22]]


def test_a_record_with_two_ids_and_plinks_export_are_read(scored):
    assert sums(scored(vcf(SNP.replace("rs1", "rs9;rs1")), ON_G)) == [0, 1, 2]
    export = (
        "FID IID PAT MAT SEX PHENOTYPE 1:100:A:G_A rs2_C(/T)\nF a 0 0 1 -9 2 2\nF b 0 0 2 -9 1 0\n"
    )
    assert sums(scored(export, "rsid,chr,pos,a1,a2,beta\nrs1,1,100,G,A,1\nrs2,1,200,T,C,0.1")) == [
        0,
        1.2,
    ]


@pytest.mark.parametrize(
    ("genotypes", "weights", "cause"),
    [
        (ON_G, ON_G, "a row for each variant"),
        (vcf(SECOND), ON_G, "by ID alone"),
        (vcf(SNP), "chr,pos,a1,a2,beta\n1,100,G,A,1\n2,100,G,A,99", "have only 1. If each"),
        (vcf(SNP), "chr,pos,a1,a2,beta\n1,100,G,A,1\n1,900,G,A,99", "only the sites at which"),
        (
            vcf(SNP, "1 200 . C T . GT 0/0 0/0 0/0"),
            "chr,pos,a1,a2,beta\n1,100,G,A,1\n1,900,G,A,99",
            "Imputed",
        ),
        (vcf(SNP), "rsid,a1,a2,beta\nrs1,G,C,1", "with other alleles"),
        (
            vcf(SNP),
            "chr,pos,a1,a2,beta\n1,100,G,A,1\n2,100,G,A,1",
            "Nothing is found on chromosome 2",
        ),
        (vcf(SNP), "chr,pos,a1,a2,beta\n1,100,G,A,1\n1,900,G,A,1", "lack these variants"),
    ],
    ids=[
        "weights first",
        "IDs",
        "most chromosomes",
        "variants only",
        "array",
        "alleles",
        "one chromosome",
        "sparse",
    ],
)
def test_the_build_is_not_blamed_for_other_causes(scored, genotypes, weights, cause):
    with pytest.raises(StudyError, match=cause) as refusal:
        scored(genotypes, weights)
    assert "build" not in str(refusal.value)


def test_a_second_genotype_file_is_not_taken_for_weights(files):  # noqa: F811
    with pytest.raises(StudyError, match=r"2\.vcf holds genotypes"):
        score(files("1.vcf", vcf(SNP)), files("2.vcf", vcf(SECOND)))


@needs_plink
@pytest.mark.parametrize("effect_type", ["additive", "dominant", "recessive"])
def test_sums_equal_plinks_from_a_vcf_and_from_a_compressed_pvar(files, tmp_path, effect_type):  # noqa: F811
    def plink(*options):
        subprocess.run(
            ["plink2", "--memory", "640", *options], cwd=tmp_path, check=True, capture_output=True
        )

    files(
        "g.vcf",
        vcf(
            "1 100 rs1 A G . GT:DS .:0.9 0/1:1.25 1/1:2",
            "1 200 rs2 C T . GT:DS 0/0:0.1 0/1:1 .:0.4",
        ),
    )
    weights = files(
        "w.tsv",
        f"SNP\tEA\tBETA\teffect_type\nrs1\tG\t0.5\t{effect_type}\nrs2\tC\t-2\t{effect_type}\n",
    )
    # PLINK must be told that a lone dot is a diploid call.
    files("diploid.vcf", (tmp_path / "g.vcf").read_text().replace("\t.:", "\t./.:"))
    plink("--vcf", "diploid.vcf", "dosage=DS", "--make-pgen", "vzs", "--out", "z")
    model = [effect_type] * (effect_type != "additive")
    plink(
        "--pfile",
        "z",
        "vzs",
        "--score",
        "w.tsv",
        "header",
        "no-mean-imputation",
        "cols=scoresums",
        *model,
    )
    theirs = pd.read_csv(tmp_path / "plink2.sscore", sep="\t").SCORE1_SUM
    for name in ("g.vcf", "z.pgen"):
        assert score(tmp_path / name, weights).sums[:, 0] == pytest.approx(theirs, abs=5e-4)
