import pandas as pd

from rheumrisk.analyses.published_model import validate_published
from rheumrisk.models.saved import load_model
from rheumrisk.pipeline.job import job
from rheumrisk.store import write_tables

inputs = snakemake.input

with job(snakemake.log):
    cohort = pd.read_parquet(inputs.cohort).query("split != 'external'")
    write_tables(validate_published(load_model(inputs.model[0]), cohort), snakemake.output)
