"""The files that are made from a study's sections."""

from collections.abc import Sequence
from pathlib import Path

from rheumrisk.presentation.results import ReportData
from rheumrisk.report.contents import CHECKLISTS, MANUSCRIPT, PAGE, WORKBOOK
from rheumrisk.report.document import Document
from rheumrisk.report.manuscript import draft_checklists, draft_manuscript
from rheumrisk.report.page import render_page
from rheumrisk.report.word.writer import write_word
from rheumrisk.report.workbook import write_workbook
from rheumrisk.study import Study


def write_files(study: Study, results: ReportData, figures: Sequence[str], folder: Path) -> None:
    """`figures` are the paths of each figure's SVG and PNG files."""
    svg, png = ([path for path in figures if path.endswith(end)] for end in (".svg", ".png"))
    document = Document(study, results)
    manuscript = draft_manuscript(document)
    checklists = draft_checklists(document, manuscript)
    (folder / PAGE).write_text(render_page(document, checklists, svg), encoding="utf-8")
    write_workbook(document, checklists, folder / WORKBOOK)
    write_word(document, manuscript, png, folder / MANUSCRIPT)
    write_word(document, checklists, [], folder / CHECKLISTS)
