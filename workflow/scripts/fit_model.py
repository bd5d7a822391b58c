import pandas as pd

from rheumrisk.analyses.contest import recommended_in
from rheumrisk.analyses.recommended import fit_recommended
from rheumrisk.features.basis import Basis
from rheumrisk.models.sampler import Sampler
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_record, read_table, write_record
from rheumrisk.variables import Description

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log):
    name = recommended_in(read_table(inputs.comparison))
    model, diagnostics = fit_recommended(
        name,
        pd.read_parquet(inputs.people),
        read_record(Description, inputs.description),
        read_record(Basis, inputs.selected[0]) if name == "famd_ga" else None,
        params.prior_scale,
        Sampler(**params.posterior),
        derive_seed(params.seed, "model"),
        snakemake.threads,
    )
    write_record(model, outputs.model)
    write_record(diagnostics, outputs.model_diagnostics)
