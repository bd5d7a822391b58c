import pandas as pd

from rheumrisk.analyses.interactions import interaction_table
from rheumrisk.features.basis import spline_basis
from rheumrisk.features.terms import list_terms
from rheumrisk.models.interactions import is_interaction
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_predictors, write_table

inputs = snakemake.input

with job(snakemake.log):
    eligible = pd.read_parquet(inputs.eligible)
    cohort = eligible.query("exclusion == '' and not external")
    basis = spline_basis(cohort, read_predictors(inputs.description))
    terms = list(filter(is_interaction, list_terms(basis.columns, **snakemake.params.terms)))
    write_table(interaction_table(eligible, basis, terms), snakemake.output.interactions)
