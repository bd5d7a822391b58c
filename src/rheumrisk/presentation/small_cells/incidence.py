"""The small-cell rule for curves of risk over time, in which each step would be somebody's event."""

from bisect import bisect
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.presentation.small_cells.cells import blank


def shareable_curves(
    curves: pd.DataFrame, smallest: int, everyone: pd.DataFrame | None = None
) -> pd.DataFrame:
    """The curves of one variable's `level`s, at times so far apart that no step rests on few events.

    All levels keep the same times, and only such as the curve of `everyone` keeps, so that no
    difference between two curves shows a few people. By default, everyone is in one of the levels.
    """
    events, at_risk = (
        curves.pivot_table(name, "time", "level", aggfunc="sum") for name in ("events", "at_risk")
    )
    whole = (curves if everyone is None else everyone).groupby("time")[["events", "at_risk"]].sum()
    marks = curves.groupby("time")[["is_horizon", "is_tick"]].any().reset_index()
    # The horizons have the first claim, and then the round times.
    order = marks.sort_values(["is_horizon", "is_tick"], ascending=False, kind="stable").index
    by_group = np.column_stack([events, whole.events - events.sum(axis=1)])
    of_everyone = _far_apart(whole[["events"]].to_numpy(), order.tolist(), smallest, smallest)
    kept = marks.time[_far_apart(by_group, of_everyone, smallest, 0)]

    followed = np.column_stack([at_risk, whole.at_risk - at_risk.sum(axis=1)])
    ticks = _countable(whole[["at_risk"]].to_numpy(), marks.index[marks.is_tick].tolist(), smallest)
    counted = marks.time[_countable(followed, ticks, smallest)]
    hidden = ~curves.time.isin(kept) | (curves.at_risk < smallest)
    shown = blank(curves.drop(columns="competing_events"), hidden, "risk", "se", "events")
    return blank(shown, ~curves.time.isin(counted), "at_risk")


def _far_apart(totals: Floats, candidates: Sequence[int], smallest: int, least: int) -> list[int]:
    """The rows of running totals that can be shown, taken in turn.

    Between a row and each of its neighbours, the start and the end included, every column must
    rise by `least` or more, and not by a small count.
    """
    shown: list[int] = []
    accepted = []
    for row in candidates:
        place = bisect(shown, row)
        before = totals[shown[place - 1]] if place else 0
        rises = [totals[row] - before]
        if place < len(shown):
            rises.append(totals[shown[place]] - totals[row])
        left = totals[-1] - totals[row]
        if np.min(rises) >= least and not _any_small(np.append(rises, left), smallest):
            shown.insert(place, row)
            accepted.append(row)
    return accepted


def _countable(at_risk: Floats, candidates: Sequence[int], smallest: int) -> list[int]:
    """The rows of numbers at risk that are not small, and do not differ from the last by few."""
    shown: list[int] = []
    for row in candidates:
        change = at_risk[row] - at_risk[shown[-1] if shown else 0]
        if not _any_small(np.append(at_risk[row], np.abs(change)), smallest):
            shown.append(row)
    return shown


def _any_small(counts: Floats, smallest: int) -> bool:
    return bool(((counts > 0) & (counts < smallest)).any())
