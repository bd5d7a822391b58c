"""The templates, and the names that every one of them can use."""

from importlib import import_module
from importlib.util import find_spec

import jinja2
import pandas as pd
from markupsafe import Markup

from rheumrisk.analyses import analyses_of
from rheumrisk.models.registry import model_labels
from rheumrisk.models.saved import SavedModel
from rheumrisk.nhanes.planted import PLANTED
from rheumrisk.presentation import formats, verdicts
from rheumrisk.presentation.results import SAMPLE_LABELS, ReportData
from rheumrisk.report.calculator import calculator_values
from rheumrisk.report.contents import model_names
from rheumrisk.report.equation import equation_of
from rheumrisk.report.provenance import shareable_settings, shareable_study_file, software_versions
from rheumrisk.study import Study
from rheumrisk.variables import Variable

FILTERS = [
    "number", "count", "percent", "interval", "summary", "p_value", "exact_p", "share", "within",
    "coefficient", "listed", "amount", "stated_p",
]  # fmt: skip


def cite(*keys: str) -> Markup:
    """References, by their keys in a references.yaml. They are numbered once all are known."""
    return Markup('<cite data-keys="{}"></cite>').format(" ".join(keys))


def answers(*items: str) -> Markup:
    """Marks the place that answers these items of a checklist, such as "STROBE 12a"."""
    return Markup('<span data-items="{}"></span>').format(",".join(items))


def author(task: str, *items: str) -> Markup:
    """What only the author can write, and any items of a checklist that wait for it."""
    return Markup('<mark data-items="{}">[Author: {}]</mark>').format(",".join(items), task)


def follows(guideline: str) -> Markup:
    """Asks for a guideline's checklist."""
    return Markup('<span data-guideline="{}"></span>').format(guideline)


def template_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [
                jinja2.PackageLoader("rheumrisk.report"),
                jinja2.PackageLoader("rheumrisk", "analyses"),
            ]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        # Compiling the templates takes longer than rendering them.
        optimized=False,
        bytecode_cache=jinja2.FileSystemBytecodeCache(),
    )
    environment.filters |= {name: getattr(formats, name) for name in FILTERS}
    environment.filters["records"] = lambda table: table.to_dict("records")
    environment.filters["shareable_study_file"] = shareable_study_file
    environment.tests["blank"] = pd.isna
    environment.globals |= {each.__name__: each for each in (cite, answers, author, follows)}
    return environment


def study_environment(study: Study, results: ReportData) -> jinja2.Environment:
    environment = template_environment()
    environment.globals |= {
        "study": study,
        "results": results,
        "about": results.description if "description" in results else None,
        "main": study.compares_models,
        "span": formats.span,
        "models": model_labels(),
        "analyses": list(analyses_of(study)),
        "samples": SAMPLE_LABELS,
        "calculator": calculator_values(results.record("model")) if "model" in results else None,
        "equations": {
            path: equation_of(SavedModel.model_validate(results.record(name)))
            for name, path in model_names(study).items()
        },
        "tolerated": verdicts.TOLERATED,
        "unsaved": _unsaved(results) if "model" in results and results.withholds else [],
        "planted": PLANTED,
        "settings": shareable_settings(study),
        "versions": software_versions(),
    }
    for name in analyses_of(study):
        if find_spec(module := f"rheumrisk.analyses.{name}.report"):
            environment.globals |= import_module(module).template_values(study, results)
    return environment


def _saved_variables(results: ReportData) -> list[Variable]:
    return [Variable.model_validate(each) for each in results.record("model")["basis"]["variables"]]


def _unsaved(results: ReportData) -> list[str]:
    """The predictors that the small-cell rule kept out of the saved model, wholly or in part."""
    saved = {each.name: each for each in _saved_variables(results)}
    return [
        f"{each.label} (some levels)" if each.name in saved else each.label
        for each in results.description.predictors
        if each.name not in saved or saved[each.name].levels != each.levels
    ]
