"""The small-cell rule for the tables of the short forms."""

import pandas as pd

from rheumrisk.presentation.small_cells.cells import SmallCells, about_no_group, blank
from rheumrisk.presentation.small_cells.measures import COUNTS, measures


def short_form_validation(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """Everyone eligible, less the cohort, would be the controls whom the study left out."""
    # The rule for measures compares one model's rows across the horizons.
    models = table.groupby(list(table.filter(["size", "version"])), dropna=False)
    shown = pd.concat(measures(rows, cells) for _, rows in models).sort_index()
    shown = shown.assign(size=table["size"])
    small = any(cells.has_small_exclusion("controls", external) for external in (False, True))
    return blank(shown, small & table.population.eq("everyone"), *COUNTS)


RULES = {
    "short_form": short_form_validation,
    "short_form_validation": short_form_validation,
    "short_form_choices": about_no_group,
    # A score's bands and its table of risks are learnt under the rule, as a saved model is.
    "short_form_points": about_no_group,
    "short_form_risks": about_no_group,
}
