from importlib import import_module

from rheumrisk.pipeline.job import job
from rheumrisk.report.results import Results
from rheumrisk.report.theme import draw_figures

with job(snakemake.log):
    section = import_module(f"rheumrisk.report.figures.{snakemake.params.section}")
    draw_figures(section, Results(snakemake.input, **snakemake.params.facts), snakemake.output.png)
