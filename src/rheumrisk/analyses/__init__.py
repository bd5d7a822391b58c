"""The analyses. Each is a folder with its own settings, computation, figures and report section.

docs/architecture.md shows how to add one.
"""

from functools import cache
from importlib import import_module

from rheumrisk.analyses.declaration import Analysis
from rheumrisk.study import Study

# In the order of the report.
NAMES = [
    "description",
    "association",
    "scan",
    "prediction",
    "short_form",
    "interactions",
    "scores",
    "ladder",
    "priors",
    "published",
    "snps",
    "gprob",
    "reconstruction",
]


@cache
def all_analyses() -> dict[str, Analysis]:
    return {name: import_module(f"{__name__}.{name}").ANALYSIS for name in NAMES}


def analyses_of(study: Study) -> dict[str, Analysis]:
    """Those that the study runs."""
    return {
        name: analysis
        for name, analysis in all_analyses().items()
        if (analysis.runs(study) if analysis.runs else study.section(name))
    }


def model_files(study: Study) -> dict[str, str]:
    """Where each analysis saves its model: the first as model.json, and any other in its own folder."""
    saving = [name for name, analysis in analyses_of(study).items() if analysis.saves_model]
    return {name: "model.json" if name == saving[0] else f"{name}/model.json" for name in saving}
