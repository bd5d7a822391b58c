# Fails early, and in plain words, if the cohort is too small or the terms too many.
rule check_size:
    input:
        cohort=COHORT,
        about=DESCRIPTION,
    output:
        touch(SIZE_CHECKED),
    log:
        at("logs/check_size.log"),
    priority: LEADS_TO_THE_MODEL
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **study.products,
        step="cohort.checks:check_cohort_size",
        horizons=study.horizons,
    script:
        RUN_STEP


rule assign_folds:
    input:
        eligible=ELIGIBLE,
        checked=SIZE_CHECKED,
    output:
        people=PEOPLE,
        rows=expand(at("{partition}rows.parquet"), partition=FOLDS),
    log:
        at("logs/assign_folds.log"),
    priority: LEADS_TO_THE_MODEL
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="cohort.partitions:assign_folds",
        folds=len(FOLDS),
        seed=study.seed,
    script:
        RUN_STEP


rule download:
    input:
        FILES,
