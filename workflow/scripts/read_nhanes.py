from rheumrisk.data.catalogue import Catalogue
from rheumrisk.data.nhanes import read_survey
from rheumrisk.pipeline.job import job
from rheumrisk.store import write_table

with job(snakemake.log):
    survey, files = read_survey(Catalogue(**snakemake.params.catalogue), snakemake.params.source)
    survey.to_parquet(snakemake.output.survey)
    write_table(files, snakemake.output.files)
