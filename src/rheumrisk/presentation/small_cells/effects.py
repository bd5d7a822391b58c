"""The small-cell rule for odds ratios, coefficients and curves of risk along a predictor."""

import numpy as np
import pandas as pd

from rheumrisk.features.small_cells import inner_range, shared_value
from rheumrisk.presentation.small_cells.cells import SmallCells, blank, outcome_groups

WITHHELD = "(withheld)"
_RISKS = ["risk", "risk_low", "risk_high"]


def common_terms(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    return table[~rare_terms(table, cells.cohort, cells)]


def rare_terms(table: pd.DataFrame, people: pd.DataFrame, cells: SmallCells) -> pd.Series:
    return table.term.isin(cells.resting_on_few(set(table.term), people))


def unnamed_terms(table: pd.DataFrame, cells: SmallCells) -> pd.Series:
    return table.term.isin([term for term in table.term if cells.unnamed & set(term.split(":"))])


def shareable_estimates(
    table: pd.DataFrame, people: pd.DataFrame, cells: SmallCells
) -> pd.DataFrame:
    """An odds ratio needs enough cases and enough controls on each side of its comparison."""
    table = table[~unnamed_terms(table, cells)]
    few = _lacks_a_class(table, people, cells)
    complete = people.dropna(subset=[each.name for each in cells.about.predictors])
    few_complete = _lacks_a_class(table, complete, cells)
    if "fit" in table:
        few |= few_complete & table.fit.str.startswith("complete_case")
    table = blank(table, few_complete, *table.filter(like="complete_case"))
    return blank(
        table, few, "note", *table.select_dtypes("number").columns.difference(["n", "cases"])
    )


def _lacks_a_class(table: pd.DataFrame, people: pd.DataFrame, cells: SmallCells) -> pd.Series:
    groups = outcome_groups(people)
    return table.term.isin(
        term
        for term in table.term.unique()
        if any(cells.rests_on_few(term, group) for group in groups)
        or any(part.binary and cells.compares_withheld(part) for part in cells.parts(term))
    )


def on_round_grid(curve: pd.DataFrame, values: pd.Series, cells: SmallCells) -> pd.DataFrame:
    """The curve at round values, short of the most extreme people, where its own grid began and ended."""
    inner = np.clip(inner_range(values, cells.smallest), curve.value.min(), curve.value.max())
    low, high = (shared_value(end, values, cells.smallest) for end in inner)
    grid = np.linspace(low, high, len(curve))
    risks = {name: np.interp(grid, curve.value, curve[name], np.nan, np.nan) for name in _RISKS}
    return curve.assign(value=grid, **risks).dropna(subset="risk")
