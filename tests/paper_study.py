"""A small association study, taken in this process to its page, workbook and Word files."""

import shutil
from functools import cache

import numpy as np
from studies import clinic, settings_for, write_csv

from rheumrisk.analyses.association.steps import association_tables
from rheumrisk.analyses.description.steps import describe_cohort, estimate_prevalence
from rheumrisk.cohort.steps import select_table_cohort
from rheumrisk.config import parse_study
from rheumrisk.inference.imputation.datasets import Imputation
from rheumrisk.presentation import theme
from rheumrisk.report.contents import figure_modules, report_files
from rheumrisk.report.data import report_data
from rheumrisk.report.document import Document
from rheumrisk.report.files import write_files
from rheumrisk.report.manuscript import draft_checklists, draft_manuscript
from rheumrisk.report.page import render_page
from rheumrisk.store import write_file

FORMULA = '=SUM(1,2) <b>"&'
RARE = "Tiny Village"
WARDS = [f"ward {number}" for number in range(1, 13)]


@cache
def written_study(root, smallest_cell):
    """The folder of its files. `smallest_cell` is 1 or more."""
    folder = root / f"paper-{smallest_cell}"
    folder.mkdir()
    people = clinic(1200).assign(ward=np.random.default_rng(1).choice(WARDS, 1200))
    people.loc[:2, "site"] = RARE
    data = {
        "smallest_cell": smallest_cell,
        "simulated": True,
        "columns": {"bmi": {"label": FORMULA}, "age": {"unit": "/min"}},
    }
    study = parse_study(
        settings_for(
            write_csv(folder, people),
            data,
            results=str(folder),
            predictors=["age", "bmi", "smoker", "site", "ward"],
            models=[],
            association={"exposure": "age", "adjust": {"crude": [], "full": ["smoker"]}},
        )
    )
    made = select_table_cohort(study.data, study.definition, None, False, 1)
    eligible, about = made["eligible"], made["description"]
    made |= describe_cohort(made["cohort"], eligible, about, 2.5, Imputation())
    made |= estimate_prevalence(eligible, about)
    made |= association_tables(eligible, about, study.association, Imputation(), [])
    paths = {name: folder / path.split("/")[-1] for name, path in report_files(study).items()}
    for name, path in paths.items():
        write_file(made[name], str(path))
    write_files(study, report_data(paths), stand_in_figures(folder, study), folder)
    return folder


def page_of(folder, study, results):
    """The page alone, with an empty picture for each figure."""
    pictures = [folder / f"{name}.svg" for name in figure_modules(study)]
    for picture in pictures:
        picture.write_text('<svg width="72pt"/>')
    document = Document(study, results)
    return render_page(document, draft_checklists(document, draft_manuscript(document)), pictures)


def stand_in_figures(folder, study):
    """One plain picture at a figure's width under each name, since drawing them all is slow."""
    figure = theme.canvas(1)
    figure.add_subplot().text(0.5, 0.5, "A figure")
    theme.save_figure(figure, folder / "plain.png")
    return [
        str(shutil.copy(folder / f"plain.{kind}", folder / f"{name}.{kind}"))
        for name in figure_modules(study)
        for kind in ("png", "svg")
    ]
