"""What the calculator needs from a model file: its numbers, its questions, and its formulas as trees."""

from dataclasses import asdict
from typing import Any

from rheumrisk.formulas.definitions import tree_of
from rheumrisk.models.saved import SavedModel
from rheumrisk.variables import Variable, raw_variables, with_inputs

# The calculator may be handed on without the report, and has no use for these.
_ABOUT_THE_STUDY = {"n", "n_cases", "source"}


def calculator_values(record: dict[str, Any]) -> dict[str, Any]:
    model = SavedModel.model_validate(record)
    predictors = model.basis.variables
    return {
        "model": model.model_dump(mode="json", exclude={"applies_to": _ABOUT_THE_STUDY}),
        "columns": [{"variable": e.variable.name, "level": e.level} for e in model.basis.columns],
        "questions": [each.model_dump(mode="json") for each in raw_variables(predictors)],
        "formulas": _steps(predictors),
        "rules": [_steps([rule]) for rule in model.applies_to.inclusion],
    }


def _steps(variables: list[Variable]) -> list[dict[str, Any]]:
    """The derived variables in the order in which they are worked out."""
    fields = {"name", "label", "missing_part", "cuts", "only_for"}
    return [
        each.model_dump(include=fields) | {"tree": asdict(tree_of(each))}
        for each in with_inputs(variables)
        if each.formula
    ]
