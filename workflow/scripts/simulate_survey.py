from pathlib import Path

from rheumrisk.data.simulate import write_simulated_survey
from rheumrisk.pipeline.job import job

with job(snakemake.log):
    write_simulated_survey(Path(snakemake.output[0]), **snakemake.params)
