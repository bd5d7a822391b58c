"""The workflow's step that writes the report, the workbook, the manuscript and its checklists."""

from typing import Any

from rheumrisk.config import parse_study
from rheumrisk.pipeline.job import JobContext
from rheumrisk.report.data import report_data
from rheumrisk.report.files import write_files


def write_report(settings: dict[str, Any], context: JobContext) -> None:
    study = parse_study(settings)
    results = report_data(context.inputs, study.uses_examples)
    write_files(study, results, context.inputs["figures"], context.outputs[0].parent)
