from rheumrisk.pipeline.job import job
from rheumrisk.pipeline.mpi import LOCAL_LAUNCHER
from rheumrisk.pipeline.search_job import SearchJob, run_search_job

with job(snakemake.log):
    task = SearchJob(
        course=snakemake.params.course,
        until=snakemake.wildcards.generation,
        ranks=snakemake.resources.get("tasks", 1),
        components=snakemake.input.components,
        output=snakemake.output[0],
        log=snakemake.log[0],
    )
    run_search_job(task, snakemake.resources.get("mpi_launcher", LOCAL_LAUNCHER))
