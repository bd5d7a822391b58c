import pandas as pd

from rheumrisk.analyses.predictions import linear_learner, on_external, on_split, reference_bases
from rheumrisk.features.basis import Basis
from rheumrisk.models.linear import fit_linear
from rheumrisk.models.logistic import log_odds
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_chains, read_record

inputs, params = snakemake.input, snakemake.params

with job(snakemake.log):
    cohort, selected = pd.read_parquet(inputs.cohort), read_record(Basis, inputs.basis)
    mean = read_chains(inputs.draws).mean(axis=(0, 1))
    parts = on_split("famd_ga", lambda people: log_odds(selected.transform(people), mean), cohort)
    parts += on_external("famd_ga", linear_learner(lambda _: selected, params.prior_scale), cohort)

    train, components = cohort[cohort.split == "train"], read_record(Basis, inputs.all_basis)
    for name, basis in reference_bases(train, components, params.simple_models).items():
        parts += on_split(name, fit_linear(basis, train, params.prior_scale).log_odds, cohort)
    pd.concat(parts).to_parquet(snakemake.output[0])
