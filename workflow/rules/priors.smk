PRIOR_TABLES = tables(
    "prior_effects", "prior_checks", "prior_densities", "prior_validation", "prior_importances"
)


rule fit_priors:
    input:
        cohort=COHORT,
        eligible=ELIGIBLE,
        description=DESCRIPTION,
        stan=NEEDS_STAN,
    output:
        **PRIOR_TABLES,
        model=model_file("priors"),
    log:
        at("logs/fit_priors.log"),
    conda:
        ENVIRONMENT
    threads: SAMPLING_THREADS
    params:
        **study.settings("priors", "posterior", "prior_scale", "seed"),
    script:
        "../scripts/fit_priors.py"


rule priors:
    input:
        rules.fit_priors.output,
