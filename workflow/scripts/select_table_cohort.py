import pandas as pd

from rheumrisk.data.settings import Data, Question
from rheumrisk.data.table_intake import table_intake
from rheumrisk.pipeline.cohort_job import write_cohort
from rheumrisk.pipeline.job import job
from rheumrisk.store import write_table

params = snakemake.params

with job(snakemake.log):
    data = Data(**params.data | ({"simulated": True} if params.simulated else {}))
    scores = pd.read_parquet(snakemake.input.scores) if snakemake.input.scores else None
    intake, files = table_intake(data, Question(**params.question), scores)
    write_cohort(intake, params.seed, snakemake.output)
    write_table(files, snakemake.output.files)
