"""What the templates need to know about the ladder."""

from functools import partial

from rheumrisk.features.encoding import Column, first_order_columns
from rheumrisk.features.terms import parse_term, term_label
from rheumrisk.presentation.formats import amount, levels_compared
from rheumrisk.presentation.results import ReportData
from rheumrisk.study import Study


def template_values(study: Study, results: ReportData) -> dict[str, object]:
    columns = first_order_columns(results.description.predictors)
    return {"rung_term": partial(_label, columns), "rung_step": partial(_step, columns)}


def _label(columns: list[Column], term: str) -> str:
    """Forward selection names a whole factor, which is no column."""
    if {column.name for column in columns}.issuperset(term.split(":")):
        return term_label(parse_term(term, columns), columns)
    labels = {column.variable.name: column.variable.label for column in columns}
    return " × ".join(labels.get(part, part) for part in term.split(":"))


def _step(columns: list[Column], term: str) -> str:
    """What a term's ratio compares."""
    column = next((each for each in columns if each.name == term), None)
    if not column:
        return "per 1 of the product"
    return levels_compared(column) if column.binary else f"per {amount(1, column.variable.unit)}"
