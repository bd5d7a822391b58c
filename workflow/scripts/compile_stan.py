from rheumrisk.models.stan import compile_program
from rheumrisk.pipeline.job import job

with job(snakemake.log):
    compile_program()
