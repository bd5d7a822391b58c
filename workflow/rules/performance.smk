rule predict_paper_models:
    input:
        cohort=COHORT,
        all_basis=BASES["all_components"],
        basis=BASES["draws"],
        draws=at("posterior/draws.nc"),
    output:
        at("predictions/paper.parquet"),
    log:
        at("logs/predict_paper_models.log"),
    conda:
        ENVIRONMENT
    params:
        simple_models=study.simple_models,
        prior_scale=study.prior_scale,
    script:
        "../scripts/predict_paper_models.py"


rule measure_discrimination:
    input:
        predictions=rules.predict_paper_models.output,
    output:
        performance=at("tables/performance.tsv"),
        roc=at("tables/roc.tsv"),
    log:
        at("logs/measure_discrimination.log"),
    conda:
        ENVIRONMENT
    params:
        replicates=study.performance.replicates,
        seed=study.seed,
    script:
        "../scripts/measure_discrimination.py"
