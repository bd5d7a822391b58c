"""The small-cell rule for the tables of a ladder."""

import pandas as pd

from rheumrisk.cohort.subgroups import subgroup_levels
from rheumrisk.presentation.small_cells.cells import (
    SmallCells,
    about_no_group,
    blank,
    blank_numbers,
)
from rheumrisk.presentation.small_cells.effects import shareable_estimates
from rheumrisk.presentation.small_cells.measures import (
    COUNTS,
    calibration,
    has_small_class,
    measures,
)
from rheumrisk.variables import Subgroup


def _samples(table: pd.DataFrame) -> list[str]:
    return [key for key in ("sample", "horizon") if key in table]


def ladder_rungs(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """If a stratum is small or absent in a sample, the others' counts would give its own."""
    large = (
        table.stratum.mask(has_small_class(table, cells))
        .groupby([table[key] for key in _samples(table)])
        .transform("nunique")
    )
    return blank(measures(table, cells), large < table.stratum.nunique(), *COUNTS)


def ladder_pairs(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    if table.empty:
        return table
    rungs, keys = cells.read("ladder_rungs"), ["stratum", *_samples(table)]
    small = rungs[has_small_class(rungs, cells)].set_index(keys).index
    return blank_numbers(table, pd.Series(table.set_index(keys).index.isin(small)))


def ladder_effects(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    strata = _strata(set(table.stratum), cells)
    groups = table.groupby("stratum", sort=False)
    return pd.concat(shareable_estimates(rows, strata[name], cells) for name, rows in groups)


def _strata(names: set[str], cells: SmallCells) -> dict[str, pd.DataFrame]:
    """The people of each of a ladder's strata, which are the levels of one predictor."""
    for variable in cells.about.predictors:
        if variable.kind != "number":
            levels = subgroup_levels(cells.cohort, Subgroup(variable=variable))
            prefix = "" if variable.levels or variable.options else f"{variable.label}: "
            strata = {f"{prefix}{level}": people for level, people in cells.cohort.groupby(levels)}
            if set(strata) == names:
                return strata
    return dict.fromkeys(names, cells.cohort)


RULES = {
    "ladder_rungs": ladder_rungs,
    "ladder_pairs": ladder_pairs,
    "ladder_effects": ladder_effects,
    "ladder_calibration": calibration,
    "ladder_selection": about_no_group,
}
