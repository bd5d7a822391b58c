rule select_cohort:
    input:
        tables=user_files(study.data.table, study.data.external),
        scores=at("scores/scores.parquet") if study.scores else [],
    output:
        **COHORT_FILES,
        files=FILES,
    log:
        at("logs/select_cohort.log"),
    conda:
        ENVIRONMENT
    params:
        **study.settings("data", "seed"),
        simulated=study.uses_examples,
        question=study.question.model_dump(),
    script:
        "../scripts/select_table_cohort.py"
