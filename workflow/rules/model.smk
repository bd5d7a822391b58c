rule fit_model:
    input:
        **tables("comparison"),
        people=rules.assign_folds.output.people,
        description=DESCRIPTION,
        selected=selected_bases([""]),
        stan=NEEDS_STAN,
    output:
        model=at("model.json"),
        model_diagnostics=at("posterior/model.diagnostics.json"),
    log:
        at("logs/fit_model.log"),
    priority: LEADS_TO_THE_MODEL
    conda:
        ENVIRONMENT
    threads: half_of_the_cores
    params:
        **study.settings("posterior", "prior_scale", "seed"),
    script:
        "../scripts/fit_model.py"


rule validate_model:
    input:
        model=rules.fit_model.output.model,
        people=rules.assign_folds.output.people,
        eligible=ELIGIBLE,
        description=DESCRIPTION,
        selected=selected_bases(FOLDS),
        predictions=PREDICTIONS,
    output:
        **tables("validation", "subgroups", "calibration", "decisions", "sample_size"),
        risks=at("predictions/everyone.parquet"),
    log:
        at("logs/validate_model.log"),
    conda:
        ENVIRONMENT
    params:
        **study.settings("prior_scale"),
        terms=study.products,
    script:
        "../scripts/validate_model.py"


rule performance:
    input:
        rules.measure_performance.output,
        rules.validate_model.output,
