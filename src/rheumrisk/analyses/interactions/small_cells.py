"""The small-cell rule for the tests of interaction and their risk curves."""

import re

import pandas as pd

from rheumrisk.features.small_cells import shared_value
from rheumrisk.presentation.small_cells.cells import SmallCells, blank_numbers
from rheumrisk.presentation.small_cells.effects import (
    WITHHELD,
    common_terms,
    on_round_grid,
    rare_terms,
    unnamed_terms,
)


def interactions(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """A withheld product stays in the count of products, as one with too few cases to test."""
    few = (table.fewest_in_a_cell < cells.smallest) | rare_terms(table, cells.cohort, cells)
    unnamed = unnamed_terms(table, cells)
    verdicts = {name: table[name] & ~few for name in ("testable", "detected", "confirmed")}
    names = {name: table[name].mask(unnamed, WITHHELD) for name in ("term", "label")}
    return blank_numbers(table, few).assign(**verdicts, **names)


def interaction_risks(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    if "hazard_ratio" in table:
        as_risks = table.rename(columns=lambda name: name.replace("hazard_ratio", "risk"))
        return interaction_risks(as_risks, cells).set_axis(table.columns, axis=1)
    parts = []
    for (term, words), rows in common_terms(table, cells).groupby(["term", "line"], sort=False):
        along, *others = cells.parts(term)
        line = words
        for other in others:
            if not other.binary:
                line = _with_shared_values(line, other.label, cells.cohort[other.name], cells)
        curve = rows if along.binary else on_round_grid(rows, cells.cohort[along.name], cells)
        parts.append(curve.assign(line=line))
    return pd.concat(parts) if parts else table[:0]


def _with_shared_values(words: str, label: str, values: pd.Series, cells: SmallCells) -> str:
    def rounded(found: re.Match[str]) -> str:
        return f"{label} about {shared_value(float(found[1]), values, cells.smallest):g}"

    return re.sub(re.escape(label) + r" (-?[\d.]+(?:e[+-]\d+)?)(?=, |$)", rounded, words)


RULES = {
    "interactions": interactions,
    "interaction_effects": common_terms,
    "interaction_risks": interaction_risks,
}
