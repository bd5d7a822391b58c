"""The tests of interaction, and each detected one on the risk scale."""

from math import ceil
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rheumrisk.presentation import theme
from rheumrisk.presentation.ratio_ticks import ratio_ticks
from rheumrisk.presentation.results import ReportData

SHOWN = 12


def interaction_tests(results: ReportData) -> Figure:
    tested = results.rows("interactions", testable=True)
    figure = theme.canvas(3.2)
    spread, sizes = figure.subplots(1, 2, width_ratios=[1, 1])
    if tested.empty:
        for axes in (spread, sizes):
            theme.nothing_to_show(axes, "No product has enough cases to test.")
        return figure
    colours = np.where(
        tested.confirmed, theme.RED, np.where(tested.detected, theme.ORANGE, theme.GREY)
    )
    theme.quantile_plot(spread, tested.p, colours)
    theme.title(spread, "A", "All the tests")
    effect = "hazard_ratio" if results.description.follow_up else "odds_ratio"
    top = tested.head(SHOWN).rename(columns={"low": f"{effect}_low", "high": f"{effect}_high"})
    theme.intervals(sizes, theme.name_rows(sizes, list(top.label)), top, effect, colours[:SHOWN])
    theme.odds_ratio_axis(sizes, f"Ratio of {effect.replace('_', ' ')}s")
    theme.title(sizes, "B", "The smallest p-values")
    return figure


def interaction_risks(results: ReportData) -> Figure:
    terms = results["interaction_effects"].term
    figure = theme.canvas(0.3 + 2.6 * ceil(len(terms) / 3) if len(terms) else 0.8)
    if terms.empty:
        theme.nothing_to_show(figure.add_subplot(), "No interaction was detected.")
        return figure
    height = "hazard_ratio" if results.description.follow_up else "risk"
    for axes, term in zip(theme.panels(figure, len(terms), 3), terms, strict=True):
        curves = results.rows("interaction_risks", term=term)
        lines = zip(
            curves.groupby("line", sort=False), theme.COLOURS, ["-", "--", "-.", ":"], strict=False
        )
        for (name, line), colour, style in lines:
            ends = line[f"{height}_low"], line[f"{height}_high"]
            axes.fill_between(line.value, *ends, color=colour, alpha=0.15, lw=0)
            axes.plot(line.value, line[height], style, color=colour, label=fill(name, 36))
        if line.tick.notna().all():
            axes.set_xticks(line.value, line.tick)
        axes.set_title(fill(results.rows("interactions", term=term).label.item(), 26), size=8)
        axes.set_xlabel(fill(line.axis.iloc[0], 34))
        if height == "risk":
            axes.set_ylim(0, curves.risk_high.max() * 1.35)
            theme.as_percent(axes.yaxis)
        else:
            _hazard_ratio_axis(axes, curves.hazard_ratio_low.min(), curves.hazard_ratio_high.max())
        axes.legend(loc="upper left", fontsize=6, borderpad=0)
    words = "Mean predicted share of cases in the cohort" if height == "risk" else "Hazard ratio"
    figure.supylabel(words, size=8)
    return figure


def _hazard_ratio_axis(axes: Axes, low: float, high: float) -> None:
    """With room for the legend above the curves."""
    axes.axhline(1, **theme.GUIDE)
    axes.set(yscale="log", ylim=(low / 1.05, high * (high / low) ** 0.35))
    ratio_ticks(axes.yaxis, low / 1.05, high * 1.05)
