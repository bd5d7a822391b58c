import pandas as pd

from rheumrisk.data.cohort import describe_cohort, select_cohort
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_table, write_record, write_table

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log):
    question = params.outcome, params.controls, params.predictors
    selection = select_cohort(
        pd.read_parquet(inputs.survey),
        *question,
        params.external_cycles,
        complete_only=params.missing == "exclude",
        seed=derive_seed(params.seed, "split"),
    )
    simulated = read_table(inputs.files).status.eq("simulated").any()
    description = describe_cohort(
        *question, params.cycles, params.external_cycles, params.missing == "impute", simulated
    )
    selection.cohort.to_parquet(outputs.cohort)
    selection.eligible.to_parquet(outputs.eligible)
    write_table(selection.flow, outputs.flow)
    write_record(description, outputs.description)
