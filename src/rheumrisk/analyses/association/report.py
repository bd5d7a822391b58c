"""What the association's templates need."""

from rheumrisk.analyses.association import disagreements, layout
from rheumrisk.analyses.association.view import SIGNIFICANCE, effect_text, exposure_views
from rheumrisk.presentation.results import ReportData
from rheumrisk.study import Study


def template_values(study: Study, results: ReportData) -> dict[str, object]:
    return {
        "exposures": exposure_views(results),
        "association_layout": layout,
        "disagreements": disagreements,
        "effect_text": effect_text,
        "states_no_cause": True,
        "significance": SIGNIFICANCE,
    }
