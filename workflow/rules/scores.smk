from rheumrisk.genetics.settings import is_pgs_id

scoring = study.scores
SAMPLES = [*scoring.paths, *(scoring.external.paths if scoring.external else [])]


rule score_genotypes:
    input:
        user_files(*SAMPLES, *scoring.weights.values()),
    output:
        scores=at("scores/scores.parquet"),
        log=at("scores/log.tsv"),
    log:
        at("logs/score_genotypes.log"),
    localrule: any(map(is_pgs_id, scoring.weights.values()))
    conda:
        ENVIRONMENT
    params:
        **study.settings("scores"),
    script:
        "../scripts/score_genotypes.py"


rule scores:
    input:
        rules.score_genotypes.output,
