OTHER_MODELS = [name for name in study.models if name != "famd_ga"]
PREDICTIONS = [
    *expand(at("{p}predictions/others.parquet"), p=study.partitions if OTHER_MODELS else []),
    *expand(at("{p}predictions/selected.parquet"), p=FOLDS if SEARCHING else []),
    *([at("predictions/paper.parquet")] if SEARCHING else []),
]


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
    priority: TAKES_LONG
    localrule: True
    conda:
        ENVIRONMENT
    params:
        simple_models=study.simple_models,
        prior_scale=study.prior_scale,
    script:
        "../scripts/predict_paper_models.py"


rule refit_selected:
    input:
        rows=partition_rows,
        basis=rules.select_components.output.basis,
    output:
        predictions=at("{partition}predictions/selected.parquet"),
        coefficients=at("{partition}search/coefficients.tsv"),
    log:
        at("logs/{partition}refit_selected.log"),
    priority: LEADS_TO_THE_MODEL
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **study.settings("prior_scale"),
    script:
        "../scripts/refit_selected.py"


rule fit_other_models:
    input:
        rows=partition_rows,
        description=DESCRIPTION,
        checked=SIZE_CHECKED,
    output:
        at("{partition}predictions/others.parquet"),
    log:
        at("logs/{partition}fit_other_models.log"),
    priority: LEADS_TO_THE_MODEL
    conda:
        ENVIRONMENT
    params:
        **study.settings("prior_scale", "seed"),
        terms=study.products,
        models=OTHER_MODELS,
    script:
        "../scripts/fit_other_models.py"


rule compare_models:
    input:
        predictions=[path for path in PREDICTIONS if path.startswith(at("folds"))],
    output:
        **tables("comparison"),
    log:
        at("logs/compare_models.log"),
    priority: LEADS_TO_THE_MODEL
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/compare_models.py"


rule measure_performance:
    input:
        **tables("comparison"),
        predictions=PREDICTIONS,
    output:
        **tables("performance", "roc"),
    log:
        at("logs/measure_performance.log"),
    priority: TAKES_LONG
    conda:
        ENVIRONMENT
    params:
        replicates=study.performance.replicates,
        seed=study.seed,
    script:
        "../scripts/measure_performance.py"
