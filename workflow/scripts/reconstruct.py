import numpy as np
import pandas as pd

from rheumrisk.analyses import reconstruction
from rheumrisk.features.basis import Basis
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_chains, read_record, read_table, write_table

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake.log):
    basis, chains = read_record(Basis, inputs.basis), read_chains(inputs.draws)
    draws = np.vstack(chains)
    terms = reconstruction.reconstruct(basis, draws)
    unselected = reconstruction.reconstruct(
        read_record(Basis, inputs.all_basis), np.vstack(read_chains(inputs.all_draws))
    )
    selected = read_table(inputs.selected).selected.to_numpy()
    components = reconstruction.component_table(read_table(inputs.eigenvalues), selected, chains)
    train = pd.read_parquet(inputs.cohort).query("split == 'train'")

    write_table(components, outputs.components)
    write_table(terms, outputs.reconstruction)
    write_table(reconstruction.key_terms(terms), outputs.key_terms)
    write_table(reconstruction.precision(terms, unselected), outputs.precision)
    write_table(reconstruction.marginal_effects(basis, draws, train), outputs.marginal_effects)
