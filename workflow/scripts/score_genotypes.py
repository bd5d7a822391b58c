import pandas as pd

from rheumrisk.genetics.scoring import score_files
from rheumrisk.genetics.settings import Scores
from rheumrisk.pipeline.job import job, log
from rheumrisk.store import write_table

with job(snakemake.log):
    settings = Scores(**snakemake.params.scores)
    samples = [
        score_files(each, settings.weights, settings)
        for each in (settings, settings.external)
        if each
    ]
    for note in (note for scored in samples for note in scored.notes):
        log.info(note)
    pd.concat(scored.table for scored in samples).drop_duplicates("id").to_parquet(
        snakemake.output.scores
    )
    write_table(pd.concat(scored.fates for scored in samples), snakemake.output.log)
