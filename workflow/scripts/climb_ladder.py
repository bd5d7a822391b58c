import pandas as pd

from rheumrisk.ladder.climbing import climb_ladder
from rheumrisk.ladder.settings import Ladder
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_predictors, write_tables

inputs, params = snakemake.input, snakemake.params

with job(snakemake.log):
    cohort = pd.read_parquet(inputs.people).query("exclusion == ''")
    variables = read_predictors(inputs.description)
    seed = derive_seed(params.seed, "ladder")
    write_tables(
        climb_ladder(cohort, variables, Ladder(**params.ladder), params.prior_scale, seed),
        snakemake.output,
    )
