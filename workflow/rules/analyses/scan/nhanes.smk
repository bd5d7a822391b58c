from rheumrisk.analyses.scan.candidates import plan_scan
from rheumrisk.analyses.scan.downloads import downloads_in

SCAN = plan_scan(study, study.scan.variables)
CANDIDATES = {table: [each.model_dump() for each in job] for table, job in SCAN.jobs.items()}
LEFT_OUT = [each.model_dump(mode="json") for each in SCAN.left_out]
SCANNED, DOWNLOADED = at("scan/tests/{table}.json"), at("data/scan/{table}")
SCANS = expand(SCANNED, table=SCAN.jobs)
# Read now, since a job's earlier output is set aside before it runs again.
FAILED_RUNS = {each: downloads_in(DOWNLOADED.format(table=each)).failed_runs for each in SCAN.jobs}
SURVEY = dict(
    survey=rules.read_nhanes.output.survey,
    catalogue=rules.read_nhanes.output.catalogue,
    eligible=ELIGIBLE,
    about=DESCRIPTION,
)


include: "choices.smk"


# Local, because compute nodes are often offline.
rule download_scanned_table:
    output:
        directory(DOWNLOADED),
    log:
        at("logs/download_{table}.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="analyses.scan.survey_files:download_files",
        files=lambda wildcards: SCAN.files(wildcards.table),
        first_years=lambda wildcards: SCAN.first_years_of(wildcards.table),
        source=nhanes.source,
        folder=lambda wildcards: scanned_folder(wildcards.table),
        failed_runs=lambda wildcards: FAILED_RUNS[wildcards.table],
    script:
        RUN_STEP


rule scan_table:
    input:
        **SURVEY,
        sources=scanned_files,
    output:
        SCANNED,
    log:
        at("logs/scan_{table}.log"),
    conda:
        ENVIRONMENT
    params:
        **SCANNED_STUDY,
        step="analyses.scan.steps:scan_survey_table",
        candidates=lambda wildcards: CANDIDATES[wildcards.table],
        folder=lambda wildcards: scanned_folder(wildcards.table),
    script:
        RUN_STEP


rule vibrate:
    input:
        **SURVEY,
        scan=at(scan_analysis.TABLES["scan"]),
    output:
        VIBRATED,
    log:
        at("logs/vibrate_{rank}.log"),
    conda:
        ENVIRONMENT
    params:
        **SCANNED_STUDY,
        step="analyses.scan.steps:vibrate_survey_test",
        among=study.scan.varied,
        listed=study.scan.variables,
        folders={table: scanned_folder(table) for table in SCAN.jobs},
    script:
        RUN_STEP
