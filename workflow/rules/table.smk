FILES = at("data/files.tsv")
TABLES = [path for path in (study.data.table, study.data.external) if path]
with refusing_plainly():
    require_files(TABLES)


rule select_cohort:
    input:
        tables=TABLES,
    output:
        **COHORT_FILES,
        files=FILES,
    log:
        at("logs/select_cohort.log"),
    conda:
        ENVIRONMENT
    params:
        **study.settings("data", "seed"),
        question=study.question.model_dump(),
    script:
        "../scripts/select_table_cohort.py"
