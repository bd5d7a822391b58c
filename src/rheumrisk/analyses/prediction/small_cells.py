"""The small-cell rule for the tables of the model comparison and the recommended model."""

import pandas as pd

from rheumrisk.cohort.populations import IN_COHORT, fitting_rows
from rheumrisk.outcomes.time_to_event import TIME
from rheumrisk.presentation.small_cells.cells import (
    SmallCells,
    about_no_group,
    blank,
    blank_numbers,
    outcome_groups,
)
from rheumrisk.presentation.small_cells.measures import (
    COUNTS,
    by_threshold,
    calibration,
    has_small_class,
    measures,
    smooth_calibration,
)

WITHHELD = "its numbers would give away a count of a few people"


def validation(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """Everyone eligible, less the cohort, would be the controls whom the study left out."""
    table = measures(table, cells)
    for external in (False, True):
        wider = (table.population != "cohort") & (table["sample"].eq("external") == external)
        table = blank(table, wider & cells.has_small_exclusion("controls", external), *COUNTS)
    return blank(table, table.weighted, "n", "cases")


def sample_size(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    return blank(table, cells.too_few_of_a_class(cells.cohort), "cases_per_parameter")


def subgroups(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """A subgroup's row goes if it is small, or would give away a small one here or in Table 1.

    One that is small only by some horizon stays there without its numbers, to say why.
    """
    shown = ~_withheld_levels(table, cells)
    if "horizon" not in table:
        shown &= ~has_small_class(table, cells)
        return blank(table[shown], table.weighted, "n", "cases")
    withheld = has_small_class(table, cells)
    for horizon in table.horizon.unique():
        withheld |= _withheld_levels(table, cells, horizon) & table.horizon.eq(horizon)
    reason = table.skipped.mask(withheld & table.skipped.isna(), WITHHELD)
    found = blank_numbers(measures(table, cells), withheld)
    found = found.assign(horizon=table.horizon, skipped=reason)
    return blank(found[shown], table.weighted, "n", "cases")


def _withheld_levels(
    table: pd.DataFrame, cells: SmallCells, horizon: float | None = None
) -> pd.Series:
    withheld = pd.Series(False, table.index)
    for external, people in cells.eligible.groupby("external"):
        cohort, others = (people[people.exclusion == kind] for kind in (IN_COHORT, "controls"))
        groups = outcome_groups(cohort) + ([others] if len(others) else [])
        if horizon:
            groups.append(groups[0][groups[0][TIME] <= horizon])
        for subgroup in cells.about.subgroups:
            hidden = cells.withheld_subgroup_levels(subgroup, groups, cells.withheld_in_table_1)
            rows = (table["sample"].eq("external") == external) & table.variable.eq(
                subgroup.variable.label
            )
            withheld |= rows & table.level.isin(hidden)
    return withheld


def roc(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """Each step of an empirical curve is one person, so only a smoothed or a coarse one is drawn."""
    if "horizon" in table:
        return by_threshold(table, cells)
    sizes = cells.read("performance")
    small = table["sample"].isin(sizes["sample"][has_small_class(sizes, cells)])
    return blank(blank(table, True, "empirical_radius"), small, "radius")


def decisions(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    if "cases" not in table:
        cases, controls = map(len, outcome_groups(fitting_rows(cells.eligible)))
        table = table.assign(cases=cases, controls=controls)
    return by_threshold(table, cells)


RULES = {
    "comparison": about_no_group,
    "performance": measures,
    "roc": roc,
    "validation": validation,
    "subgroups": subgroups,
    "calibration": calibration,
    "smooth_calibration": smooth_calibration,
    "decisions": decisions,
    "external_decisions": by_threshold,
    "classification": by_threshold,
    "sample_size": sample_size,
    "model_terms": about_no_group,
    "risk_stability": about_no_group,
}
