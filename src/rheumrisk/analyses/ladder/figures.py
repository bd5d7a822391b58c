"""A model ladder's discrimination and calibration."""

from math import ceil
from textwrap import fill

import pandas as pd
from matplotlib.figure import Figure

from rheumrisk.presentation import theme
from rheumrisk.presentation.curves import draw_calibration
from rheumrisk.presentation.results import SAMPLE_LABELS, ReportData


def _at_first_horizon(results: ReportData, name: str) -> tuple[pd.DataFrame, str]:
    """A table's rows at the first horizon, and that in words. Without follow-up, all of its rows."""
    if not (follow_up := results.description.follow_up):
        return results[name], ""
    first = follow_up.horizons[0]
    return results.rows(name, horizon=first), f" at {follow_up.duration(first)}"


def ladder(results: ReportData) -> Figure:
    table, when = _at_first_horizon(results, "ladder_rungs")
    strata, rungs = table.stratum.unique(), list(table.rung.unique())
    figure = theme.canvas(0.4 + (0.7 + 0.5 * len(rungs)) * ceil(len(strata) / 2))
    for axes, stratum in zip(
        theme.panels(figure, len(strata), 2, sharex=True), strata, strict=True
    ):
        theme.name_rows(axes, rungs)
        samples = table[table.stratum == stratum].groupby("sample", sort=False)
        for index, (sample, rows) in enumerate(samples):
            places = rows.rung.map(rungs.index) + 0.18 * (index - (len(samples) - 1) / 2)
            style = {"marker": "os^v"[index], "label": SAMPLE_LABELS[sample]}
            theme.intervals(axes, places, rows, "auc", theme.COLOURS[index], **style)
        axes.set(title=stratum, xlabel=f"AUC{when}, with 95% interval")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def ladder_calibration(results: ReportData) -> Figure:
    groups = _at_first_horizon(results, "ladder_calibration")[0].groupby(
        ["stratum", "rung"], sort=False
    )
    figure = theme.canvas(0.3 + 2 * ceil(len(groups) / 4))
    for axes, (names, rows) in zip(theme.panels(figure, len(groups), 4), groups, strict=True):
        draw_calibration(axes, rows, theme.BLUE, marker="o", markersize=2.5)
        axes.set_title(fill(": ".join(names), 22), size=8)
        axes.locator_params(nbins=4)
    return figure
