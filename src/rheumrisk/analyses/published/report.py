"""What the templates need to know about the published models."""

from rheumrisk.presentation.horizons import horizon_helpers
from rheumrisk.presentation.results import ReportData
from rheumrisk.presentation.verdicts import failures
from rheumrisk.study import Study


def template_values(study: Study, results: ReportData) -> dict[str, object]:
    table, about = results["published"], results.description
    models = [
        {
            "label": ("recalibrated" if recalibrated else "published")
            + (f" “{name}”" if table.file.nunique() > 1 else ""),
            "file": name,
            "recalibrated": recalibrated,
            "rows": rows.to_dict("records"),
            "failures": failures(rows, about, published=True),
        }
        for (name, recalibrated), rows in table.groupby(["file", "recalibrated"], sort=False)
    ]
    return {"published_models": models, "validates_a_model": True, **horizon_helpers(about)}
