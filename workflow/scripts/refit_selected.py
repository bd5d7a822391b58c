import pandas as pd

from rheumrisk.analyses.predictions import predict
from rheumrisk.analyses.scrutiny import term_coefficients
from rheumrisk.features.basis import Basis
from rheumrisk.models.linear import fit_linear
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_record, write_table

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake.log):
    rows = pd.read_parquet(inputs.rows)
    test = rows.split == "test"
    model = fit_linear(read_record(Basis, inputs.basis), rows[~test], snakemake.params.prior_scale)
    predict("famd_ga", model.log_odds, rows[test], "cross_validation").to_parquet(
        outputs.predictions
    )
    write_table(term_coefficients(model), outputs.coefficients)
