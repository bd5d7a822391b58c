from rheumrisk.analyses import prediction as prediction_analysis


from rheumrisk.models.registry import MODELS

OTHER_MODELS = [name for name in study.models if not MODELS[name].searched]
MEASURE = "performance_by_horizon" if study.horizons else "performance"
PREDICTIONS = [
    *expand(at("{p}predictions/others.parquet"), p=study.partitions if OTHER_MODELS else []),
    *expand(at("{p}predictions/selected.parquet"), p=FOLDS if SEARCHING else []),
    *([at("predictions/paper.parquet")] if SEARCHING else []),
]


rule fit_other_models:
    input:
        rows=partition_rows,
        about=DESCRIPTION,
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
        **study.products,
        step="analyses.prediction.comparison:predict_with",
        models=OTHER_MODELS,
    script:
        RUN_STEP


rule compare_models:
    input:
        predictions=[path for path in PREDICTIONS if path.startswith(at("folds"))],
    output:
        at("tables/comparison.tsv"),
    log:
        at("logs/compare_models.log"),
    priority: LEADS_TO_THE_MODEL
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="analyses.prediction.comparison:compare",
    script:
        RUN_STEP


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
        step=f"analyses.prediction.performance:{MEASURE}",
        replicates=study.performance.replicates,
        seed=study.seed,
    script:
        RUN_STEP


rule fit_model:
    input:
        **tables("comparison"),
        people=PEOPLE,
        about=DESCRIPTION,
        selected=selected_bases([""]),
        stan=NEEDS_STAN,
    output:
        **paths(prediction_analysis.DIAGNOSTICS),
        model=model_file("prediction"),
    log:
        at("logs/fit_model.log"),
    priority: LEADS_TO_THE_MODEL
    conda:
        ENVIRONMENT
    # Without the paper's model, little else is left to run beside this.
    threads: half_of_the_cores if SEARCHING else SAMPLING_THREADS
    params:
        **study.settings("posterior", "prior_scale", "seed"),
        step="analyses.prediction.recommended:fit_recommended",
    script:
        RUN_STEP


rule validate_model:
    input:
        model=rules.fit_model.output.model,
        people=PEOPLE,
        eligible=ELIGIBLE,
        about=DESCRIPTION,
        selected=selected_bases(FOLDS),
        predictions=PREDICTIONS,
    output:
        **paths(prediction_analysis.validation_tables(study)),
        risks=at("predictions/everyone.parquet"),
    log:
        at("logs/validate_model.log"),
    conda:
        ENVIRONMENT
    params:
        **study.settings("prior_scale"),
        **study.products,
        step="analyses.prediction.recommended:validate_recommended",
    script:
        RUN_STEP


rule performance:
    input:
        rules.measure_performance.output,
        rules.validate_model.output,
