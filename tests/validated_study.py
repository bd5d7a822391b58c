"""A study's prediction and published analyses, run in the test's own process."""

import html
import re
from importlib import import_module
from pathlib import Path

import pandas as pd

from rheumrisk.analyses import analyses_of
from rheumrisk.analyses.prediction import comparison, performance, recommended
from rheumrisk.analyses.published import model_names
from rheumrisk.analyses.published.predictions import apply_published
from rheumrisk.analyses.published.validation import validate_published
from rheumrisk.cohort.partitions import assign_folds
from rheumrisk.cohort.steps import select_table_cohort
from rheumrisk.config import parse_study
from rheumrisk.models.sampler import Sampler
from rheumrisk.presentation.theme import draw_figure
from rheumrisk.report.contents import report_files
from rheumrisk.report.data import report_data
from rheumrisk.report.environment import template_environment
from rheumrisk.store import write_file

OWN = ("prediction", "published")


def validated(settings):
    """The study, and all that its steps return."""
    study = parse_study({"performance": {"folds": 3}} | settings)
    made = select_table_cohort(study.data, study.definition, None, False, 1)
    about, eligible = made["description"], made["eligible"]
    made |= assign_folds(eligible, study.performance.folds, 1)
    if study.models:
        made |= _own_model(study, made, about)
    if study.published:
        files, among = list(map(Path, study.published)), "everyone" if study.models else "cohort"
        people = made["people" if study.recalibrate else "eligible"]
        names = model_names(study.published)
        made |= apply_published(files, names, people, about, among, study.recalibrate)
        made |= validate_published(made["predictions"], eligible, among, made.get("risks"))
    return study, made


def _own_model(study, made, about):
    partitions = zip(study.partitions, [made["cohort"], *made["rows"]], strict=True)
    predictions = pd.concat(
        comparison.predict_with(study.models, rows, about, 1, None, 2.5, 1, partition)
        for partition, rows in partitions
    )
    compared, people = comparison.compare(predictions), made["people"]
    if study.horizons:
        found = performance.performance_by_horizon(predictions, compared)
    else:
        found = performance.performance(predictions, compared, 100, 1)
    laplace = Sampler(method="laplace")
    found |= recommended.fit_recommended(compared, people, about, None, 2.5, laplace, 1, 1)
    return {"comparison": compared, **found} | recommended.validate_recommended(
        found["model"], people, made["eligible"], about, [], predictions, 2.5, 1, None
    )


def shared(folder, study, made):
    """The tables as the report reads them."""
    files = {name: path for name, path in report_files(study).items() if name in made}
    paths = {name: folder / Path(path).name for name, path in files.items()}
    for name, path in paths.items():
        write_file(made[name], str(path))
    return report_data(paths)


def figures(study, results):
    return {
        name: draw_figure(getattr(_module(analysis, section.figure_module), name), results)
        for analysis, section in _sections(study)
        for name in section.figures
    }


def text_of(study, results):
    """The words of the two analyses' findings and sections."""
    environment = template_environment()
    environment.globals |= {
        "study": study,
        "results": results,
        "about": results.description,
        "main": study.compares_models,
        "models": import_module("rheumrisk.models.registry").model_labels(),
        "samples": import_module("rheumrisk.presentation.results").SAMPLE_LABELS,
        "populations": {"everyone": "Everyone", "cohort": "The cohort"},
        "answers": lambda *items: "",
    }
    names = []
    for analysis in filter(OWN.__contains__, analyses_of(study)):
        environment.globals |= _module(analysis, "report").template_values(study, results)
        names += [f"{analysis}/warnings.html", f"{analysis}/findings.html"]
    names += [f"{analysis}/{section.id}.html" for analysis, section in _sections(study)]
    page = " ".join(environment.get_template(name).render() for name in names)
    text = html.unescape(
        re.sub(r"\s+", " ", re.sub("<[^>]+>", "", re.sub("</t[dh]>", " | ", page)))
    )
    assert not re.search(r"\b(nan|None|inf)\b", text), text
    return text


def _sections(study):
    own = {name: each for name, each in analyses_of(study).items() if name in OWN}
    return [(name, section) for name, each in own.items() for section in each.sections(study)]


def _module(analysis, name):
    return import_module(f"rheumrisk.analyses.{analysis}.{name}")
