from rheumrisk.analyses.scores.settings import is_pgs_id
from rheumrisk.analyses.scores.sources import find_sources

scoring = study.scores
SAMPLE_FILES = {name: user_files(*sample.paths) for name, sample in scoring.samples.items()}
SOURCES = {
    name: find_sources(study.locate(sample.genotypes)) for name, sample in scoring.samples.items()
}


include: "pgs_catalog.smk"


SAMPLE_SUMS = {
    name: [source_sums(name, number + 1) for number in range(len(sources))]
    for name, sources in SOURCES.items()
}


rule read_score_weights:
    input:
        files=user_files(*(path for path in scoring.weights.values() if not is_pgs_id(path))),
        downloads=downloaded_scores("scores", scoring.weights.values()),
    output:
        at("scores/weights.arrow"),
    log:
        at("logs/read_score_weights.log"),
    conda:
        ENVIRONMENT
    params:
        step="analyses.scores.steps:read_score_weights",
        sources=study.locate(scoring.weights),
        matching=matching_of("scores", "headers"),
        target=lambda wildcards, output: output[0],
    script:
        RUN_STEP


rule sum_genotypes:
    input:
        files=source_files,
        weights=rules.read_score_weights.output,
    output:
        **source_sums("{sample}", "{number}"),
    log:
        at("logs/sum_{sample}_genotypes_{number}.log"),
    wildcard_constraints:
        sample="own|external",
        number=r"\d+",
    conda:
        ENVIRONMENT
    threads: 8
    params:
        step="analyses.scores.steps:sum_source",
        sources=lambda wildcards: [each.model_dump() for each in SOURCES[wildcards.sample]],
        fasta=lambda wildcards: scoring.samples[wildcards.sample].fasta,
        matching=matching_of("scores", "keep_ambiguous"),
        targets=lambda wildcards, output: dict(output.items()),
    script:
        RUN_STEP


rule score_genotypes:
    input:
        files=[path for files in SAMPLE_FILES.values() for path in files],
        weights=rules.read_score_weights.output,
        parts=[path for sums in SAMPLE_SUMS.values() for each in sums for path in each.values()],
    output:
        scores=at("scores/scores.parquet"),
        log=at("scores/log.tsv"),
        summary=at("scores/summary.tsv"),
    log:
        at("logs/score_genotypes.log"),
    conda:
        ENVIRONMENT
    params:
        **study.settings("scores"),
        step="analyses.scores.steps:combine_scores",
        sums=SAMPLE_SUMS,
        targets=lambda wildcards, output: dict(output.items()),
    script:
        RUN_STEP


rule scores:
    input:
        rules.score_genotypes.output,
