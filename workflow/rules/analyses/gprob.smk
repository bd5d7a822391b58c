from rheumrisk.analyses import gprob as gprob_analysis

patients = study.gprob.patients


include: "pgs_catalog.smk"


rule build_gprob:
    input:
        files=user_files(*study.gprob.paths),
        downloads=downloaded_scores("gprob", study.gprob.weights),
    output:
        **paths(gprob_analysis.MODEL_FILES),
    log:
        at("logs/build_gprob.log"),
    conda:
        ENVIRONMENT
    params:
        step="analyses.gprob.steps:build_gprob",
        gprob=study.locate(study.gprob.model_dump(exclude={"patients", "panels", "simulate"})),
        simulated=study.uses_examples,
        seed=study.seed,
    script:
        RUN_STEP


rule evaluate_gprob:
    input:
        model=rules.build_gprob.output.gprob_model,
        patients=user_files(*patients.paths, patients.table) if patients else [],
    output:
        **paths(gprob_analysis.TABLES),
        **({"diagnoses": at("gprob/diagnoses.tsv")} if patients else {}),
    log:
        at("logs/evaluate_gprob.log"),
    conda:
        ENVIRONMENT
    params:
        **study.settings("gprob", "seed"),
        step="analyses.gprob.steps:evaluate_gprob",
    script:
        RUN_STEP


rule gprob:
    input:
        rules.evaluate_gprob.output,
