COHORT = at("cohort/cohort.parquet")
ELIGIBLE = at("cohort/eligible.parquet")
DESCRIPTION = at("cohort/description.json")


rule select_cohort:
    input:
        **rules.read_nhanes.output,
    output:
        cohort=COHORT,
        eligible=ELIGIBLE,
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
        eligible=ELIGIBLE,
        description=DESCRIPTION,
    output:
        **tables("characteristics", "weighted_characteristics", "prevalence", "excluded"),
        **tables("odds_ratios"),
    log:
        at("logs/describe_cohort.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **study.settings("prior_scale"),
    script:
        "../scripts/describe_cohort.py"


rule assign_folds:
    input:
        eligible=ELIGIBLE,
    output:
        people=at("cohort/folds.parquet"),
        rows=expand(at("{partition}rows.parquet"), partition=FOLDS),
    log:
        at("logs/assign_folds.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        folds=len(FOLDS),
        seed=study.seed,
    script:
        "../scripts/assign_folds.py"
