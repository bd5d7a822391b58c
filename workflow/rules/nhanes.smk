nhanes = study.data.nhanes


rule simulate_survey:
    output:
        directory(SIMULATED_SURVEY),
    log:
        at("logs/simulate_survey.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        cycles=nhanes.all_cycles,
        seed=study.seed,
    script:
        "../scripts/simulate_survey.py"


# Local, because compute nodes are often offline.
rule read_nhanes:
    input:
        local_files,
    output:
        survey=at("data/survey.parquet"),
        files=FILES,
    log:
        at("logs/read_nhanes.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        catalogue=study.catalogue.model_dump(mode="json"),
        source=SIMULATED_SURVEY if nhanes.source == "simulated" else nhanes.source,
    script:
        "../scripts/read_nhanes.py"


rule select_cohort:
    input:
        **rules.read_nhanes.output,
    output:
        **COHORT_FILES,
    log:
        at("logs/select_cohort.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        catalogue=study.catalogue.model_dump(mode="json"),
        question=study.question.model_dump(),
        external_cycles=sorted(nhanes.external_cycles),
        seed=study.seed,
    script:
        "../scripts/select_nhanes_cohort.py"
