from rheumrisk.data.settings import Data, Question
from rheumrisk.data.table_intake import table_intake
from rheumrisk.pipeline.cohort_job import write_cohort
from rheumrisk.pipeline.job import job
from rheumrisk.store import write_table

params = snakemake.params

with job(snakemake.log):
    intake, files = table_intake(Data(**params.data), Question(**params.question))
    write_cohort(intake, params.seed, snakemake.output)
    write_table(files, snakemake.output.files)
