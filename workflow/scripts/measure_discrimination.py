import pandas as pd

from rheumrisk.analyses.performance import discrimination
from rheumrisk.pipeline.job import job
from rheumrisk.store import write_table

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake.log):
    predictions = pd.concat(map(pd.read_parquet, inputs.predictions))
    performance, curves = discrimination(predictions, **snakemake.params)
    write_table(performance, outputs.performance)
    write_table(curves, outputs.roc)
