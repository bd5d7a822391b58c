import pandas as pd

from rheumrisk.data.partitions import fold_rows, with_folds
from rheumrisk.pipeline.job import job

with job(snakemake.log):
    people = with_folds(pd.read_parquet(snakemake.input.eligible), **snakemake.params)
    people.to_parquet(snakemake.output.people)
    for fold, path in enumerate(snakemake.output.rows, start=1):
        fold_rows(people, fold, snakemake.params.seed).to_parquet(path)
