# Functions that choose a job's inputs, params or threads. They use only the study and common.smk.

from rheumrisk.addresses import files_in, is_remote
from rheumrisk.search.specification import SearchSpecification


def half_of_the_cores(wildcards):
    """The main analysis has several fits, which waste less side by side than each on every core."""
    return max(1, min(SAMPLING_THREADS, workflow.cores // 2))


def local_files(wildcards):
    """The files that are inputs, so that a changed one is read again. Downloads are not."""
    nhanes = study.data.nhanes
    if nhanes.source == "simulated":
        return SIMULATED_SURVEY
    if is_remote(nhanes.source):
        return []
    plan = study.catalogue
    names = [name for cycle in plan.cycles for name in plan.files(cycle)]
    pages = [name for cycle in plan.cycles for name in plan.codebook_pages(cycle)]
    with refusing_plainly():
        found = files_in(nhanes.source, names) + files_in(nhanes.source, pages, "htm")
        found += files_in(nhanes.source, list(plan.mortality_files.values()), "dat")
        return user_files(*map(str, found))


def partition_rows(wildcards):
    """The cohort, with a `split` column that gives each row its role in this partition."""
    return at(f"{wildcards.partition}rows.parquet") if wildcards.partition else COHORT


def previous_job(wildcards):
    before = study.search.job_before(int(wildcards.generation))
    return expand(GENERATION, partition=wildcards.partition, generation=before) if before else []


def specification(wildcards):
    partition = wildcards.get("partition", "")
    return SearchSpecification.of(
        study.search, study.prior_scale, study.seed, partition
    ).model_dump()


def selected_bases(partitions):
    """What the searches chose, which matters here only if `famd_ga` is recommended."""
    return expand(SELECTED_BASIS, partition=partitions if SEARCHING else [])
