"""The saved model's terms, and the stability of its risks."""

from math import ceil
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, MaxNLocator, NullLocator

from rheumrisk.presentation import theme
from rheumrisk.presentation.results import ReportData

# The most that each figure draws, by importance. tables/model_terms.tsv has them all.
MOST_CURVES, MOST_LEVELS, MOST_INTERACTIONS = 40, 80, 12


def term_curves(results: ReportData) -> Figure:
    rows = results.rows("model_terms", kind="predictor").dropna(subset="value")
    terms = list(rows.groupby("term", sort=False))[:MOST_CURVES]
    figure = theme.canvas(0.3 + 1.35 * max(1, ceil(len(terms) / 5)))
    if not terms:
        theme.nothing_to_show(figure.add_subplot(), "No predictor is a number.")
        return figure
    panels = theme.panels(figure, len(terms), 5, sharey=True)
    for axes, (_, own) in zip(panels, terms, strict=True):
        _draw_curve(axes, own, theme.BLUE)
        axes.set_xlabel(fill(theme.with_unit(own.label.iloc[0], own.unit.iloc[0]), 24), size=7)
    _ratio_axes(figure, panels, results)
    return figure


def term_levels(results: ReportData) -> Figure:
    table = results["model_terms"]
    answers = (table.kind == "predictor") & table.level.notna() & (table.ratio_high != 1)
    rows = table[answers | (table.kind == "not_measured")].head(MOST_LEVELS)
    figure = theme.canvas(0.8 + 0.16 * len(rows))
    axes = figure.add_subplot()
    if rows.empty:
        theme.nothing_to_show(axes, "Every predictor is a number.")
        return figure
    lacking = rows.kind == "not_measured"
    labels = [
        f"Not measured: {each.label}" if gap else f"{each.label}: {each.level}"
        for gap, each in zip(lacking, rows.itertuples(), strict=True)
    ]
    colours = np.where(lacking, theme.ORANGE, theme.BLUE).tolist()
    theme.intervals(axes, theme.name_rows(axes, labels), rows, "ratio", colours)
    theme.odds_ratio_axis(axes, _ratio_label(results))
    return figure


def term_interactions(results: ReportData) -> Figure:
    rows = results.rows("model_terms", kind="interaction")
    terms = list(rows.groupby("term", sort=False))[:MOST_INTERACTIONS]
    figure = theme.canvas(0.3 + 2.1 * max(1, ceil(len(terms) / 3)))
    if not terms:
        theme.nothing_to_show(figure.add_subplot(), "The model has no pairwise interactions.")
        return figure
    panels = theme.panels(figure, len(terms), 3)
    for axes, (_, own) in zip(panels, terms, strict=True):
        lines = list(own.groupby("line", sort=False))
        for number, (words, line) in enumerate(lines):
            colour = theme.COLOURS[number % len(theme.COLOURS)]
            if line.value.notna().all():
                _draw_curve(axes, line, colour, str(words), band=len(lines) < 4)
            else:
                _draw_levels(axes, line, colour, str(words), (number + 0.5) / len(lines) - 0.5)
        axes.set_title(fill(own.label.iloc[0], 38), size=7)
        axes.set_xlabel(own.unit.fillna("").iloc[0], size=7)
        axes.legend(fontsize=6, handlelength=1, loc="upper left").set_in_layout(False)
    _ratio_axes(figure, panels, results)
    for axes, (_, own) in zip(panels, terms, strict=True):
        # Room for the legend above the lines, each of its rows taking about a twelfth of the panel.
        (low, high), legend = axes.get_ylim(), min(own.line.nunique() / 12, 0.6)
        axes.set_ylim(top=low * (high / low) ** (1 / (1 - legend)))
    return figure


def _draw_curve(
    axes: Axes, rows: pd.DataFrame, colour: str, label: str = "", band: bool = True
) -> None:
    axes.plot(rows.value, rows.ratio, color=colour, label=label)
    if band:
        axes.fill_between(
            rows.value, rows.ratio_low, rows.ratio_high, color=colour, alpha=0.2, lw=0
        )
    axes.xaxis.set_major_locator(MaxNLocator(4))


def _draw_levels(axes: Axes, rows: pd.DataFrame, colour: str, label: str, dodge: float) -> None:
    places = np.arange(len(rows))
    axes.vlines(places + dodge / 2, rows.ratio_low, rows.ratio_high, colors=colour, linewidth=1)
    axes.scatter(places + dodge / 2, rows.ratio, s=10, c=colour, label=label)
    turned: dict[str, Any] = {"rotation": 30, "ha": "right"} if len(rows) > 3 else {}
    axes.set_xticks(places, [str(each)[:20] for each in rows.level], size=6, **turned)


def _ratio_axes(figure: Figure, panels: list[Axes], results: ReportData) -> None:
    for axes in panels:
        axes.axhline(1, **theme.GUIDE)
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        narrow = MaxNLocator(4, steps=[1, 2, 5, 10])
        axes.yaxis.set_major_locator(narrow if high / low < 4 else LogLocator(base=2, numticks=6))
        axes.yaxis.set_major_formatter(FormatStrFormatter("%.3g"))
        axes.yaxis.set_minor_locator(NullLocator())
        axes.tick_params(labelsize=7)
    figure.supylabel(_ratio_label(results), size=8)


def _ratio_label(results: ReportData) -> str:
    return "Hazard ratio" if results.description.follow_up else "Odds ratio"
