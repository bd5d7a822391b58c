from pathlib import Path

from rheumrisk.config import parse_study
from rheumrisk.pipeline.job import job
from rheumrisk.report.page import render_report
from rheumrisk.report.results import Results

with job(snakemake.log):
    study = parse_study(snakemake.params.study)
    page = render_report(
        study, Results(snakemake.input, study.uses_examples), snakemake.input.figures
    )
    Path(snakemake.output[0]).write_text(page, encoding="utf-8")
