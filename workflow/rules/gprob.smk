patients = study.gprob.patients


# Local, because it may download weights.
rule build_gprob:
    input:
        user_files(*study.gprob.paths),
    output:
        gprob_model=at("gprob/model.json"),
        gprob_log=at("gprob/log.tsv"),
    log:
        at("logs/build_gprob.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        gprob=study.locate(study.gprob.model_dump(exclude={"patients", "panels", "simulate"})),
        simulated=study.uses_examples,
        seed=study.seed,
    script:
        "../scripts/build_gprob.py"


rule evaluate_gprob:
    input:
        model=rules.build_gprob.output.gprob_model,
        patients=user_files(*patients.paths, patients.table) if patients else [],
    output:
        **tables("gprob_summary", "gprob_calibration", "gprob_sweep", "gprob_panels"),
        **tables("gprob_predictive_values", "gprob_precision_recall", "gprob_clinician"),
        **({"diagnoses": at("gprob/diagnoses.tsv")} if patients else {}),
    log:
        at("logs/evaluate_gprob.log"),
    conda:
        ENVIRONMENT
    params:
        **study.settings("gprob", "seed"),
    script:
        "../scripts/evaluate_gprob.py"


rule gprob:
    input:
        rules.evaluate_gprob.output,
