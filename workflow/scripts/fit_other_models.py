import pandas as pd

from rheumrisk.analyses.contest import predict_with
from rheumrisk.models.learner import Task
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_predictors

inputs, params, partition = snakemake.input, snakemake.params, snakemake.wildcards.partition

with job(snakemake.log):
    task = Task(
        read_predictors(inputs.description),
        **params.terms,
        prior_scale=params.prior_scale,
        seed=derive_seed(params.seed, "rivals", partition),
    )
    predictions = predict_with(params.models, pd.read_parquet(inputs.rows), task, bool(partition))
    predictions.to_parquet(snakemake.output[0])
