import pandas as pd

from rheumrisk.analyses.contest import recommended_in
from rheumrisk.analyses.recommended import fitting_rows, save_model
from rheumrisk.features.basis import Basis
from rheumrisk.models.linear import bayesian_basis, fit_linear
from rheumrisk.models.sampler import Sampler
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_record, read_table, write_record
from rheumrisk.variables import Description

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log):
    name = recommended_in(read_table(inputs.comparison))
    train = fitting_rows(pd.read_parquet(inputs.people))
    about = read_record(Description, inputs.description)
    selected = read_record(Basis, inputs.selected[0]) if name == "famd_ga" else None
    basis = bayesian_basis(name, train, about.predictors, selected)
    prior = fit_linear(basis, train, params.prior_scale).prior
    sampling = Sampler(**params.posterior), derive_seed(params.seed, "model"), snakemake.threads
    model, diagnostics = save_model(name, basis, prior, train, about, *sampling)
    write_record(model, outputs.model)
    write_record(diagnostics, outputs.model_diagnostics)
