"""The small-cell rule for a scan's tables. A test's `fewest` is the smallest group behind it."""

import pandas as pd

from rheumrisk.analyses.scan.view import KEYS
from rheumrisk.outcomes.types import outcome_of
from rheumrisk.presentation.small_cells.cells import SmallCells, about_no_group, blank


def _without_few(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """A test that rests on a few people is left out, since its level's name may point to them."""
    table = table[table.fewest >= cells.smallest]
    return blank(table, _counts_a_few(table, cells), "n", "cases").drop(columns="fewest")


def _counts_a_few(table: pd.DataFrame, cells: SmallCells) -> pd.Series:
    """Whether a test's counts, beside the cohort's or a larger test's, would count a few people."""
    counts = table[["n", "cases"]].assign(controls=table.n - table.cases)
    cohort = pd.Series(outcome_of(cells.cohort).counts()).reindex(counts.columns)
    cohort["controls"] = cohort["n"] - cohort["cases"]
    near = pd.Series(False, table.index)
    for name, own in counts.items():
        known = pd.concat([own, pd.Series(cohort[name])]).dropna().drop_duplicates().sort_values()
        near |= own.isin(known[known.diff(-1).abs() < cells.smallest])
    return near


def tests(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """The SD can be one extreme person's, and with the effect per SD, so can the effect per unit."""
    external = [name for name in table if name.startswith("external_")]
    table = blank(table, table.external_fewest < cells.smallest, "replicated", *external)
    table = blank(table, True, "sd", "per_unit", "external_n", "external_cases", "external_fewest")
    return _without_few(table, cells)


def of_shown_tests(table: pd.DataFrame, cells: SmallCells, shown: str) -> pd.DataFrame:
    keys = [key for key in KEYS if key in table]
    kept = cells.read(shown).query("fewest >= @cells.smallest")
    return table[table.set_index(keys).index.isin(kept.set_index(keys).index)]


RULES = {
    "scan": tests,
    # A detail may quote a cell or name a rare level.
    "scan_log": lambda table, cells: blank(table, True, "detail"),
    "scan_files": about_no_group,
    "scan_studies": lambda table, cells: of_shown_tests(table, cells, "scan"),
    "scan_vibration": _without_few,
    "scan_vibration_models": lambda table, cells: of_shown_tests(table, cells, "scan_vibration"),
}
