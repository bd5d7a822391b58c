"""What the templates need to know about the priors."""

from rheumrisk.features.encoding import first_order_columns
from rheumrisk.presentation.formats import levels_compared
from rheumrisk.presentation.results import ReportData
from rheumrisk.study import Study
from rheumrisk.tables.table import plain
from rheumrisk.variables import cohort_name


def template_values(study: Study, results: ReportData) -> dict[str, object]:
    given = {plain(cohort_name(name)): prior for name, prior in study.section("priors").items()}
    columns = first_order_columns(results.description.predictors)
    return {
        "published_priors": {each.name: given.get(plain(each.name)) for each in columns},
        "prior_levels": {each.name: levels_compared(each) for each in columns if each.binary},
    }
