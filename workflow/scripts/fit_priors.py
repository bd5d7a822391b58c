import pandas as pd

from rheumrisk.analyses.recommended import fitting_rows, save_model
from rheumrisk.data.partitions import MODELLED
from rheumrisk.models.sampler import Sampler
from rheumrisk.pipeline.job import job
from rheumrisk.priors.analysis import study_priors
from rheumrisk.priors.settings import PublishedPrior
from rheumrisk.store import read_own_cohort, read_record, write_record, write_tables
from rheumrisk.variables import Description

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log):
    cohort = read_own_cohort(inputs.cohort)
    about = read_record(Description, inputs.description)
    published = {name: PublishedPrior(**prior) for name, prior in params.priors.items()}
    sampling = Sampler(**params.posterior), params.seed, snakemake.threads
    found = study_priors(cohort, about.predictors, published, params.prior_scale, *sampling)
    write_tables(found.tables, outputs)

    eligible = pd.read_parquet(inputs.eligible)
    everyone = fitting_rows(eligible[eligible.exclusion.isin(MODELLED)]).astype({"case": int})
    saved, _ = save_model("published priors", found.basis, found.prior, everyone, about, *sampling)
    write_record(saved, outputs.model)
