from rheumrisk.data.catalogue import catalogue
from rheumrisk.data.addresses import files_in, is_remote

nhanes = study.data.nhanes
concepts = catalogue().concepts_for(study.outcome, study.predictors)
SIMULATED = at("data/simulated")


def local_files(wildcards):
    """The files that are inputs, so that a changed one is read again. Downloads are not."""
    if nhanes.source == "simulated":
        return SIMULATED
    if is_remote(nhanes.source):
        return []
    names = [name for cycle in nhanes.all_cycles for name in catalogue().files(cycle, concepts)]
    with refusing_plainly():
        return files_in(nhanes.source, names)


rule simulate_survey:
    output:
        directory(SIMULATED),
    log:
        at("logs/simulate_survey.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        cycles=nhanes.all_cycles,
        seed=study.seed,
    script:
        "../scripts/simulate_survey.py"


# Local, because compute nodes are often offline.
rule read_nhanes:
    input:
        local_files,
    output:
        survey=at("data/survey.parquet"),
        files=at("data/files.tsv"),
    log:
        at("logs/read_nhanes.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        cycles=nhanes.all_cycles,
        concepts=concepts,
        source=SIMULATED if nhanes.source == "simulated" else nhanes.source,
    script:
        "../scripts/read_nhanes.py"
