"""What the scan's templates need."""

from rheumrisk.analyses.scan import exposures, testing
from rheumrisk.analyses.scan.settings import adjusters_of
from rheumrisk.analyses.scan.view import ScanView
from rheumrisk.presentation.results import ReportData
from rheumrisk.study import Study
from rheumrisk.variables import cohort_name


def template_values(study: Study, results: ReportData) -> dict[str, object]:
    about = results.description
    labels = {each.name: each.label for each in (*about.predictors, *about.also_read)}
    return {
        "scan": ScanView(results),
        "scan_rules": exposures,
        "scan_few": testing.FEWEST_TO_TRUST_THE_DESIGN,
        "scan_adjusters": [labels[cohort_name(name)] for name in adjusters_of(study)],
        "scan_varied": [labels[cohort_name(name)] for name in study.section("scan").varied],
    }
