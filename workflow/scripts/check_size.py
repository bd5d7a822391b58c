import pandas as pd

from rheumrisk.data.soundness import require_room
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_record
from rheumrisk.variables import Description

inputs = snakemake.input

with job(snakemake.log):
    variables = read_record(Description, inputs.description).predictors
    require_room(pd.read_parquet(inputs.cohort), variables, **snakemake.params.terms)
