"""The models compared on the same folds, and the recommended one saved and validated."""

from rheumrisk.analyses.declaration import Analysis, Section, tables
from rheumrisk.study import Study

DIAGNOSTICS = {"model_diagnostics": "posterior/model.diagnostics.json"}
_THRESHOLD_TABLES = tables("decisions", "external_decisions", "classification")
_TERM_TABLES = tables("model_terms", "risk_stability")
_TERM_FIGURES = ["term_curves", "term_levels", "term_interactions"]


def _model_tables(study: Study) -> dict[str, str]:
    smooth = ["smooth_calibration"] if study.horizons else []
    return tables("validation", "subgroups", "calibration", *smooth, "sample_size")


def validation_tables(study: Study) -> dict[str, str]:
    return _model_tables(study) | _THRESHOLD_TABLES | _TERM_TABLES


def sections(study: Study) -> list[Section]:
    compared = tables("comparison", "performance", "roc")
    compared |= tables("validation") if study.horizons else {}
    model = _model_tables(study) | DIAGNOSTICS | tables("comparison")
    thresholds = _THRESHOLD_TABLES | tables("validation")
    return [
        Section("performance", "Accuracy", compared, ["comparison", "roc"]),
        Section("model", "Recommended model", model, ["calibration", "subgroups"]),
        Section("terms", "How the model works", _TERM_TABLES, _TERM_FIGURES, "term_figures"),
        Section("thresholds", "Acting on a risk", thresholds, ["decisions"]),
    ]


ANALYSIS = Analysis(
    sections,
    runs=lambda study: study.compares_models,
    outcome_types=("binary", "time_to_event"),
    saves_model=True,
)
