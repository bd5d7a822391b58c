import numpy as np
import pandas as pd

from rheumrisk.analyses.projection import project
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_predictors, write_record, write_table

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake.log):
    variables = read_predictors(inputs.description)
    projection = project(pd.read_parquet(inputs.rows), variables, **snakemake.params.terms)
    write_record(projection.basis, outputs.basis)
    write_table(projection.eigenvalues, outputs.eigenvalues)
    write_table(projection.terms, outputs.terms)
    np.savez(outputs.components, **projection.search_data)
