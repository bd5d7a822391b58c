"""Short forms: the best model with only a few predictors, its calculator, and a points score."""

from rheumrisk.analyses.declaration import Analysis, Section, tables
from rheumrisk.analyses.short_form.settings import ShortForm, check
from rheumrisk.study import Study

TABLES = tables(
    "short_form",
    "short_form_validation",
    "short_form_choices",
    "short_form_points",
    "short_form_risks",
)
FIGURES = ["short_form", "short_form_choices"]


def form_files(study: Study) -> dict[str, str]:
    """What each size gets. The report links to these, so they are made before it."""
    return {
        f"short_form_{size}_{name.replace('.', '_')}": f"short_form/{size}/{name}"
        for size in study.section("short_form").sizes
        for name in ("model.json", "calculator.html", "points.html")
    }


def _sections(study: Study) -> list[Section]:
    files = form_files(study)
    models = {name: path for name, path in files.items() if path.endswith("model.json")}
    return [Section("short_form", "Short forms", TABLES | files, FIGURES, models=models)]


ANALYSIS = Analysis(
    _sections,
    ShortForm,
    check=check,
    outcome_types=("binary", "time_to_event"),
)
