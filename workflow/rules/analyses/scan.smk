from rheumrisk.analyses import scan as scan_analysis
from rheumrisk.analyses.scan.ready_study import shared_settings
from rheumrisk.analyses.scan.settings import adjusters_of

SCANNED_STUDY = dict(settings=shared_settings(study), adjust=adjusters_of(study))
VIBRATED = at("scan/vibration/{rank}.json")


include: "scan/nhanes.smk" if study.data.nhanes else "scan/table.smk"


rule collect_scan:
    input:
        scans=SCANS,
    output:
        **paths(scan_analysis.TABLES),
    log:
        at("logs/collect_scan.log"),
    conda:
        ENVIRONMENT
    params:
        step="analyses.scan.steps:collect_scan",
        left_out=LEFT_OUT,
    script:
        RUN_STEP


rule write_scan_studies:
    input:
        studies=rules.collect_scan.output.scan_studies,
    output:
        directory(at(scan_analysis.STUDY_FOLDER)),
    log:
        at("logs/write_scan_studies.log"),
    conda:
        ENVIRONMENT
    params:
        step="analyses.scan.steps:write_studies",
        folder=lambda wildcards, output: output[0],
    script:
        RUN_STEP


rule collect_vibration:
    input:
        parts=expand(VIBRATED, rank=study.scan.ranks),
    output:
        **paths(scan_analysis.VIBRATION_TABLES),
    log:
        at("logs/collect_vibration.log"),
    conda:
        ENVIRONMENT
    params:
        step="analyses.scan.steps:collect_vibration",
    script:
        RUN_STEP


rule scan:
    input:
        rules.collect_scan.output,
        rules.write_scan_studies.output,
        rules.collect_vibration.output if study.scan.vibration else [],
