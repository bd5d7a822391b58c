import pandas as pd

from rheumrisk.data.catalogue import Catalogue
from rheumrisk.data.nhanes_intake import nhanes_intake
from rheumrisk.data.settings import Question
from rheumrisk.pipeline.cohort_job import write_cohort
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_table

inputs, params = snakemake.input, snakemake.params

with job(snakemake.log):
    intake = nhanes_intake(
        pd.read_parquet(inputs.survey),
        Catalogue(**params.catalogue),
        Question(**params.question),
        params.external_cycles,
        simulated=read_table(inputs.files).status.eq("simulated").any(),
    )
    write_cohort(intake, params.seed, snakemake.output)
