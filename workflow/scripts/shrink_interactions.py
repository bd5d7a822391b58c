from rheumrisk.analyses.shrinkage import shrink
from rheumrisk.features.basis import spline_basis
from rheumrisk.features.terms import parse_term
from rheumrisk.models.sampler import Sampler
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_own_cohort, read_predictors, read_table, write_tables

inputs, params = snakemake.input, snakemake.params

with job(snakemake.log):
    cohort = read_own_cohort(inputs.cohort)
    basis = spline_basis(cohort, read_predictors(inputs.description))
    tests = read_table(inputs.interactions)
    detected = [parse_term(name, basis.columns) for name in tests.term[tests.detected.astype(bool)]]
    sampling = Sampler(**params.posterior), derive_seed(params.seed, "shrinkage"), snakemake.threads
    effects, risks = shrink(cohort, basis, detected, params.prior_scale, *sampling)
    write_tables({"interaction_effects": effects, "interaction_risks": risks}, snakemake.output)
