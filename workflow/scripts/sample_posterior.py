import numpy as np
import pandas as pd

from rheumrisk.features.basis import Basis
from rheumrisk.models.logistic import centred_prior
from rheumrisk.models.posterior import sample_posterior
from rheumrisk.models.sampler import Sampler
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_record, read_table, write_draws, write_record

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log):
    train = pd.read_parquet(inputs.cohort).query("split == 'train'")
    x = read_record(Basis, inputs.basis).transform(train)
    posterior = sample_posterior(
        x,
        train.case,
        centred_prior(x.shape[1], params.prior_scale),
        Sampler(**params.posterior),
        derive_seed(params.seed, "posterior", snakemake.wildcards.fit),
        snakemake.threads,
    )
    used = read_table(inputs.selected).selected if inputs.selected else np.ones(x.shape[1])
    names = [f"component_{index + 1}" for index in np.flatnonzero(used)]
    write_draws(posterior.chains, names, posterior.diagnostics, outputs.draws)
    write_record(posterior.diagnostics, outputs.diagnostics)
