from rheumrisk.analyses import association as association_analysis


rule estimate_association:
    input:
        eligible=ELIGIBLE,
        about=DESCRIPTION,
    output:
        **paths(association_analysis.own_tables(study)),
    log:
        at("logs/estimate_association.log"),
    priority: TAKES_LONG
    conda:
        ENVIRONMENT
    params:
        **study.settings("association"),
        step="analyses.association.steps:association_tables",
        imputation=study.imputation,
        matched_on=study.case_control.matched_on if study.case_control else [],
    script:
        RUN_STEP


rule association:
    input:
        rules.estimate_association.output,
