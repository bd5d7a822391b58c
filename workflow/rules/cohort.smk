COHORT = at("cohort/cohort.parquet")
DESCRIPTION = at("cohort/description.json")


rule select_cohort:
    input:
        **rules.read_nhanes.output,
    output:
        cohort=COHORT,
        eligible=at("cohort/eligible.parquet"),
        flow=at("cohort/flow.tsv"),
        description=DESCRIPTION,
    log:
        at("logs/select_cohort.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **study.settings("outcome", "controls", "predictors", "missing", "seed"),
        cycles=sorted(nhanes.cycles),
        external_cycles=sorted(nhanes.external_cycles),
    script:
        "../scripts/select_cohort.py"


rule describe_cohort:
    input:
        cohort=COHORT,
        description=DESCRIPTION,
    output:
        characteristics=at("tables/characteristics.tsv"),
    log:
        at("logs/describe_cohort.log"),
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/describe_cohort.py"
