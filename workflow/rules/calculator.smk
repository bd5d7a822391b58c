CALCULATOR = [at("calculator.html")] if model_files(study) else []


# Any model file can have a calculator beside it.
rule write_calculator:
    input:
        model=at("{folder}model.json"),
    output:
        at("{folder}calculator.html"),
    log:
        at("logs/{folder}write_calculator.log"),
    wildcard_constraints:
        folder=r"(.+/)?",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="pipeline.calculator_step:write_calculator",
    script:
        RUN_STEP
