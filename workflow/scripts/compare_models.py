import pandas as pd

from rheumrisk.analyses.contest import compare
from rheumrisk.pipeline.job import job
from rheumrisk.store import write_table

with job(snakemake.log):
    predictions = pd.concat(map(pd.read_parquet, snakemake.input.predictions))
    write_table(compare(predictions), snakemake.output.comparison)
