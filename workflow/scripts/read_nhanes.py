from rheumrisk.data.nhanes import read_survey
from rheumrisk.pipeline.job import job
from rheumrisk.store import write_table

with job(snakemake.log):
    survey, files = read_survey(**snakemake.params)
    survey.to_parquet(snakemake.output.survey)
    write_table(files, snakemake.output.files)
