import pandas as pd

from rheumrisk.analyses.contest import recommended_in
from rheumrisk.analyses.performance import performance
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_table, write_tables

inputs = snakemake.input

with job(snakemake.log):
    predictions = pd.concat(map(pd.read_parquet, inputs.predictions))
    recommended = recommended_in(read_table(inputs.comparison))
    table, curves = performance(predictions, recommended, **snakemake.params)
    write_tables({"performance": table, "roc": curves}, snakemake.output)
