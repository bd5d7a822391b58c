"""The small-cell rule for measures and curves of how well a model predicts."""

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from rheumrisk.presentation.small_cells.cells import SmallCells, blank, blank_numbers

COUNTS = ["n", "cases", "observed", "observed_over_expected"]
CLASSIFICATION = ["sensitivity", "specificity", "accuracy"]
_KEYS = ["model", "file", "recalibrated", "sample", "weighted", "population", "stratum", "rung"]
_PREDICTED_POSITIVE = ["true_positives", "false_positives"]


def measures(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """Nothing is measured on too few cases or controls."""
    shown = blank_numbers(table, has_small_class(table, cells))
    if "horizon" not in table:
        return shown
    # Two horizons' counts would give the events between them, and `controls` the people censored.
    between = pd.Series(False, table.index)
    for rows in _groups(table, "variable", "level"):
        between[rows.index] = rows.cases.diff().between(1, cells.smallest - 1)
    shown = blank(shown, between, *COUNTS[1:])
    return shown.assign(horizon=table.horizon).drop(columns="controls", errors="ignore")


def smooth_calibration(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    return table[~has_small_class(table, cells)].drop(columns=["cases", "controls"])


def by_threshold(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """Keep only thresholds between which, and beyond which, lie enough cases and controls."""
    kept = []
    for curve in _groups(table, "horizon"):
        last = curve[["cases", "controls"]].to_numpy()[0]
        for index, above in zip(curve.index, curve[_PREDICTED_POSITIVE].to_numpy(), strict=True):
            if not cells.any_small([*above, *(last - above)]):
                kept.append(index)
                last = above
    return table.loc[kept].drop(columns=["cases", "controls", *_PREDICTED_POSITIVE])


def calibration(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """Join neighbouring groups of risk until each has enough cases and controls."""
    if "weighted" in table:
        # A weighted share does not say how many cases are behind it.
        table = table[~table.weighted]
    curves = _groups(table, "horizon")
    rows = [_joined(groups, cells) for curve in curves for groups in _runs(curve, cells.smallest)]
    return pd.DataFrame(rows, columns=table.columns.drop(["cases", "controls"], errors="ignore"))


def _groups(table: pd.DataFrame, *more_keys: str) -> list[pd.DataFrame]:
    keys = [key for key in (*_KEYS, *more_keys) if key in table]
    if not keys:
        return [table] if len(table) else []
    return [rows for _, rows in table.groupby(keys, sort=False, dropna=False)]


def _runs(curve: pd.DataFrame, smallest: int) -> list[pd.DataFrame]:
    cases = curve.get("cases", (curve.n * curve.observed).round())
    classes, starts = np.column_stack([cases, curve.get("controls", curve.n - cases)]), [0]
    if classes.sum(axis=0).min() < smallest:
        return []
    for end in range(1, len(curve)):
        if min(*classes[starts[-1] : end].sum(axis=0), *classes[end:].sum(axis=0)) >= smallest:
            starts.append(end)
    return [curve[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _joined(groups: pd.DataFrame, cells: SmallCells) -> dict[str, object]:
    shares = groups[["predicted", "observed", "observed_low", "observed_high"]]
    people = int(groups.n.sum())
    row = {**groups.iloc[0], **(groups.n @ shares / people), "n": people}
    # With clusters or censoring the mean of the groups' bounds stands, which errs on the wide side.
    if len(groups) > 1 and "cluster" not in cells.cohort and "horizon" not in groups:
        ends = binomtest(round(row["observed"] * people), people).proportion_ci(method="wilson")
        row |= {"observed_low": ends.low, "observed_high": ends.high}
    return row


def has_small_class(table: pd.DataFrame, cells: SmallCells) -> pd.Series:
    controls = table.controls if "controls" in table else table.n - table.cases
    return np.minimum(table.cases, controls) < cells.smallest


def shareable_classification(
    table: pd.DataFrame, cases: "pd.Series | int", controls: "pd.Series | int", cells: SmallCells
) -> pd.DataFrame:
    if "sensitivity" not in table:
        return table
    for name, people in (("sensitivity", cases), ("specificity", controls)):
        rarer = (np.minimum(table[name], 1 - table[name]) * people).round()
        table = blank(table, rarer.between(1, cells.smallest - 1), name, "accuracy")
    return table
