"""What the workbook, the manuscript and the checklists cost beside the page and the figures.

python benchmarks/report.py RESULTS, on the folder of a finished study. Nothing in it is changed.
"""

import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from rheumrisk.config.parsing import study_schema
from rheumrisk.presentation.theme import draw_figure, save_figure
from rheumrisk.report.contents import figure_modules, report_files
from rheumrisk.report.data import report_data
from rheumrisk.report.document import Document
from rheumrisk.report.manuscript import draft_checklists, draft_manuscript
from rheumrisk.report.page import render_page
from rheumrisk.report.word.writer import write_word
from rheumrisk.report.workbook import write_workbook
from rheumrisk.store import read_json


def timed(name, work):
    start = time.process_time()
    result = work()
    print(f"{name:<32}{time.process_time() - start:6.2f} s of CPU")
    return result


def main(folder, out):
    study = study_schema().model_validate(read_json(folder / "provenance.json")["settings"])
    paths = {name: folder / path for name, path in report_files(study).items()}
    results = report_data(paths, study.uses_examples, study.compares_models)
    drawings = {
        name: getattr(import_module(at), name) for name, at in figure_modules(study).items()
    }
    png, svg = ([out / f"{name}.{kind}" for name in drawings] for kind in ("png", "svg"))

    def draw_all():
        for path, draw in zip(png, drawings.values(), strict=True):
            save_figure(draw_figure(draw, results), path)

    timed(f"{len(png)} figures, in three formats", draw_all)
    document = timed("The sections", lambda: Document(study, results))
    manuscript = timed("The manuscript's outline", lambda: draft_manuscript(document))
    checklists = timed("The checklists' pointers", lambda: draft_checklists(document, manuscript))
    page = timed("report.html", lambda: render_page(document, checklists, svg))
    timed("tables.xlsx", lambda: write_workbook(document, checklists, out / "tables.xlsx"))
    timed("manuscript.docx", lambda: write_word(document, manuscript, png, out / "m.docx"))
    timed("checklists.docx", lambda: write_word(document, checklists, [], out / "c.docx"))
    print(f"The page is {len(page.encode()) / 1e6:.1f} MB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
