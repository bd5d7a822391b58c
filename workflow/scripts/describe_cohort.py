import pandas as pd

from rheumrisk.analyses.characteristics import characteristics
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_record, write_table
from rheumrisk.variables import Description

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake.log):
    variables = read_record(Description, inputs.description).predictors
    write_table(characteristics(pd.read_parquet(inputs.cohort), variables), outputs.characteristics)
