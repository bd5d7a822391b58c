"""A form's points score as a page to print."""

from pathlib import Path

import jinja2
import pandas as pd

from rheumrisk.analyses.short_form import wording
from rheumrisk.analyses.short_form.fitting import Forms
from rheumrisk.analyses.short_form.report import FormTables
from rheumrisk.analyses.short_form.small_cells import RULES
from rheumrisk.models.saved import SavedModel
from rheumrisk.presentation.formats import interval
from rheumrisk.presentation.results import ReportData
from rheumrisk.variables import with_inputs


def write_sheet(
    forms: Forms,
    size: int,
    model: SavedModel,
    description: Path,
    short_form_validation: Path,
    short_form_points: Path,
    short_form_risks: Path,
    simulated: bool,
) -> str:
    """The questions are the saved model's, which name nothing that rests on a few people."""
    paths = {
        "description": description,
        "short_form_validation": short_form_validation,
        "short_form_points": short_form_points,
        "short_form_risks": short_form_risks,
    }
    results, score = ReportData(paths, RULES.__getitem__, simulated), forms.of_size(size).score
    about = results.description
    known = {each.name: each for each in (*with_inputs(model.basis.variables), *model.screening)}
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [
                jinja2.PackageLoader(__package__, "."),
                jinja2.PackageLoader("rheumrisk", "report/templates"),
            ]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["interval"] = interval
    environment.tests["blank"] = pd.isna
    return environment.get_template("sheet.html").render(
        about=about,
        size=size,
        simulated=results.simulated,
        tables=FormTables(results),
        screening=model.screening,
        items=[
            (known[item.bands.variable.name], wording.scored_answers(item, about.imputes))
            for item in score.items
        ],
        matched=[item.bands.variable.label for item in score.matched],
        median=score.median,
        choices=wording.choices,
        title=wording.title,
        to_work_out=wording.to_work_out,
        instructions=lambda variable: list(wording.instructions(variable, known)),
    )
