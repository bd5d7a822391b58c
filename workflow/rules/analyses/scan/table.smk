SCANS, LEFT_OUT = [at("scan/tests.json")], []


rule scan_table:
    input:
        tables=user_files(study.data.table, study.data.external),
        eligible=ELIGIBLE,
        about=DESCRIPTION,
    output:
        SCANS,
    log:
        at("logs/scan_table.log"),
    priority: TAKES_LONG
    conda:
        ENVIRONMENT
    params:
        **SCANNED_STUDY,
        **study.settings("data"),
        step="analyses.scan.steps:scan_own_table",
        listed=study.scan.variables,
    script:
        RUN_STEP


rule vibrate:
    input:
        **rules.scan_table.input,
        scan=at(scan_analysis.TABLES["scan"]),
    output:
        VIBRATED,
    log:
        at("logs/vibrate_{rank}.log"),
    conda:
        ENVIRONMENT
    params:
        **SCANNED_STUDY,
        **study.settings("data"),
        step="analyses.scan.steps:vibrate_own_test",
        among=study.scan.varied,
    script:
        RUN_STEP
