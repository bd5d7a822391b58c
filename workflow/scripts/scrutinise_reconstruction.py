from rheumrisk.analyses.scrutiny import flagged_without_interaction, stability
from rheumrisk.features.basis import Basis
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_own_cohort, read_record, read_table, write_tables

inputs, params = snakemake.input, snakemake.params

with job(snakemake.log):
    cohort = read_own_cohort(inputs.cohort)
    selected, seed = read_record(Basis, inputs.basis), derive_seed(params.seed, "null")
    tables = {
        "stability": stability(
            read_table(inputs.reconstruction), list(map(read_table, inputs.folds))
        ),
        "null_reconstruction": flagged_without_interaction(
            cohort, selected, params.prior_scale, seed
        ),
    }
    write_tables(tables, snakemake.output)
