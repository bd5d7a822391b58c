import pandas as pd

from rheumrisk.analyses.recommended import fitting_rows, save_model
from rheumrisk.ladder.rungs import by_stratum, rung_basis
from rheumrisk.ladder.settings import Ladder
from rheumrisk.models.logistic import centred_prior
from rheumrisk.models.sampler import Sampler
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_record, write_record
from rheumrisk.variables import Description, cohort_name

inputs, params = snakemake.input, snakemake.params

with job(snakemake.log):
    train = fitting_rows(pd.read_parquet(inputs.people))
    about = read_record(Description, inputs.description)
    ladder = Ladder(**params.ladder)
    name, parts = ladder.parts([each.header or each.name for each in about.predictors]).popitem()
    basis = rung_basis(
        train, about.predictors, by_stratum(parts, ladder.by and cohort_name(ladder.by))
    )
    prior = centred_prior(basis.width, params.prior_scale)
    sampling = Sampler(**params.posterior), derive_seed(params.seed, "ladder"), snakemake.threads
    model, _ = save_model(f"ladder: {name}", basis, prior, train, about, *sampling)
    write_record(model, snakemake.output[0])
