from rheumrisk.analyses.published_model import validate_published
from rheumrisk.models.saved import load_model
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_own_cohort, write_tables

inputs = snakemake.input

with job(snakemake.log):
    cohort = read_own_cohort(inputs.cohort)
    write_tables(validate_published(load_model(inputs.model[0]), cohort), snakemake.output)
