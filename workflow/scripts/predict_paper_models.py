import pandas as pd

from rheumrisk.analyses.predictions import on_split, reference_models
from rheumrisk.features.basis import Basis
from rheumrisk.models.logistic import log_odds
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_chains, read_record

inputs = snakemake.input

with job(snakemake.log):
    cohort = pd.read_parquet(inputs.cohort)
    basis, everything = read_record(Basis, inputs.basis), read_record(Basis, inputs.all_basis)
    mean = read_chains(inputs.draws).mean(axis=(0, 1))
    train = cohort[cohort.split == "train"]
    scorers = {
        "famd_ga": lambda people: log_odds(basis.transform(people), mean),
        **reference_models(train, basis.variables, everything, **snakemake.params),
    }
    on_split(scorers, cohort).to_parquet(snakemake.output[0])
