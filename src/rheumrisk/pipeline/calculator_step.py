"""The workflow's step that writes a model's calculator as a page of its own."""

from rheumrisk.models.saved import SavedModel
from rheumrisk.report.calculator import calculator_values
from rheumrisk.report.environment import template_environment


def write_calculator(model: SavedModel) -> str:
    """The page needs nothing but the model, so it can hold no other result of the study."""
    page = template_environment().get_template("calculator.page.html")
    return page.render(calculator=calculator_values(model.model_dump(mode="json")))
