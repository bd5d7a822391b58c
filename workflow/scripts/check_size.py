import pandas as pd

from rheumrisk.data.soundness import require_room
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_predictors

inputs = snakemake.input

with job(snakemake.log):
    variables = read_predictors(inputs.description)
    require_room(pd.read_parquet(inputs.cohort), variables, **snakemake.params.terms)
