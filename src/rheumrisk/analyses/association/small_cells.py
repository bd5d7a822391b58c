"""The small-cell rule for the association's tables. A row's `fewest` is the smallest group behind it."""

import numpy as np
import pandas as pd

from rheumrisk.analyses.association.small_table_1 import differs_by_few, shared, table_1
from rheumrisk.cohort.populations import own_cohort
from rheumrisk.features.small_cells import inner_range
from rheumrisk.presentation.small_cells.cells import SmallCells, blank
from rheumrisk.presentation.small_cells.effects import WITHHELD
from rheumrisk.presentation.small_cells.incidence import shareable_curves

ESTIMATES = ["estimate", "low", "high", "p", "q", "e_value", "e_value_limit"]


def _without_few(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    table = blank(table, table.fewest < cells.smallest, *ESTIMATES)
    return blank(table, _uncounted(table, cells), "n", "cases")


def _uncounted(table: pd.DataFrame, cells: SmallCells) -> pd.Series:
    """The rows of exposures whose sample is too small to count, or too nearly the cohort."""
    models = cells.read("association_models")
    vague = (models.fewest < cells.smallest) | differs_by_few(models, cells)
    return table.exposure.isin(models.exposure[vague])


def _solvable(cells: SmallCells) -> pd.DataFrame:
    """The models with no adjusters, whose estimates and totals would give a small group's counts."""
    groups, models = cells.read("association_groups"), cells.read("association_models")
    sparse = groups.exposure[(groups.fewest < cells.smallest) & (groups.n > 0)]
    return models[models.exposure.isin(sparse) & models.adjusters.isna()]


def _variable_of(exposures: pd.Series, cells: SmallCells) -> pd.Series:
    models = cells.read("association_models").drop_duplicates("exposure")
    return exposures.map(models.set_index("exposure").variable)


def effects(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    keys = ["exposure", "adjustment"]
    solvable = table.set_index(keys).index.isin(_solvable(cells).set_index(keys).index)
    return blank(_without_few(table, cells), table.reference.notna() & solvable, *ESTIMATES)


def models(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    described = cells.read("association_table_1").query("revealing and group == '(overall)'")
    revealing = table.variable.isin(described.variable)
    table = table.assign(median=shared(table["median"], table.variable, cells))
    return blank(_without_few(table.drop(columns="knots"), cells), revealing, "sd")


def groups(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """Any group's counts, with the totals, would give those of a small one."""
    names, models = _variable_of(table.exposure, cells), cells.read("association_models")
    rounded = {end: shared(table[end], names, cells) for end in ("above", "up_to", "median")}
    rare = table.n.between(1, cells.smallest - 1)
    table = table.assign(**rounded, label=table.label.mask(rare & table["median"].isna(), WITHHELD))
    hidden = _would_count_few(table, models, ["exposure"], cells) | _uncounted(table, cells)
    return blank(blank(table, rare, "median"), hidden, "n", "cases")


def _would_count_few(
    parts: pd.DataFrame, models: pd.DataFrame, keys: list[str], cells: SmallCells
) -> pd.Series:
    """Whether any of a sample's parts is small, or what they leave of it."""
    whole = models.drop_duplicates("exposure").set_index("exposure")
    by_keys = [parts[key] for key in keys]
    n, cases = (
        parts.exposure.map(whole[name]) - parts[name].groupby(by_keys).transform("sum")
        for name in ("n", "cases")
    )
    small = (parts.fewest < cells.smallest) & (parts.n > 0)
    for left in (n, cases, n - cases):
        small |= left.between(1, cells.smallest - 1)
    return small.groupby(by_keys).transform("any")


def risks(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    solvable = table.exposure.isin(_solvable(cells).query("main").exposure)
    return blank(table, solvable | (table.fewest < cells.smallest), *ESTIMATES)


def subgroups(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    keys, models = ["exposure", "variable"], cells.read("association_models")
    # A level has a row for each term, and the least `fewest` of them.
    levels = table[table.term != "interaction"].sort_values("fewest")
    levels = levels.drop_duplicates([*keys, "level"])
    hidden = levels[_would_count_few(levels, models, keys, cells)].set_index(keys).index
    uncounted = table.set_index(keys).index.isin(hidden) | (table.term == "interaction")
    rare = table.n.between(1, cells.smallest - 1)
    table = table.assign(level=table.level.mask(rare, WITHHELD))
    return blank(_without_few(table, cells), uncounted, "n", "cases")


def checks(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """The complete cases, beside everyone, would count the people with missing values.

    The periods of follow-up are not counted, since two cuts can lie a few events apart.
    """
    counts = table[["n", "cases"]].assign(controls=table.n - table.cases)
    apart = (counts - counts.groupby(table.exposure).transform("first")).abs()
    few = ((apart > 0) & (apart < cells.smallest)).any(axis=1) | (table.fewest < cells.smallest)
    return blank(_without_few(table, cells), few | table.check.eq("period"), "n", "cases")


def _within_inner_range(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    people, names = own_cohort(cells.eligible), _variable_of(table.exposure, cells)
    inside = np.ones(len(table), dtype=bool)
    for name in names.unique():
        inside &= (names != name) | table.value.between(*inner_range(people[name], cells.smallest))
    return table[inside]


def curve(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """The reference is one person's value, and the other points are round numbers."""
    few = cells.read("association").query("term == 'per_unit' and fewest < @cells.smallest")
    reference = table.value.where(table.is_reference.astype(bool))
    exact = reference.isna() | shared(reference, _variable_of(table.exposure, cells), cells).eq(
        reference
    )
    return _within_inner_range(table[exact & ~table.exposure.isin(few.exposure)], cells)


def distribution(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    return _within_inner_range(table[table.n >= cells.smallest], cells)


def incidence(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """An exposure with a small group has no curves, since the others' would give that one's."""
    groups = cells.read("association_groups")
    sparse = groups.exposure[(groups.fewest < cells.smallest) & (groups.n > 0)]
    everyone = cells.read("incidence_curves").query(
        "sample == 'study' and by == 'overall' and cause == 'event'"
    )
    shown = table[~table.exposure.isin(sparse) & ~_uncounted(table, cells)]
    parts = [shareable_curves(e, cells.smallest, everyone) for _, e in shown.groupby("exposure")]
    return pd.concat([table.drop(columns="competing_events")[:0], *parts])


RULES = {
    "association_incidence": incidence,
    "association": effects,
    "association_models": models,
    "association_groups": groups,
    "association_table_1": table_1,
    "association_curve": curve,
    "association_distribution": distribution,
    "association_risks": risks,
    "association_subgroups": subgroups,
    "association_checks": checks,
}
