"""The paper's Eq. 8 in pictures: the counterparts of its Figures 5 to 7 and its supplement's."""

from itertools import combinations
from math import ceil
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rheumrisk.presentation import theme
from rheumrisk.presentation.results import ReportData

ORDERS = {1: "First order", 2: "Second order", 3: "Third order"}
MOST_PANELS = 12
CAVEAT = "These describe the fitted predictor. They are not evidence of interaction."


def reconstruction(results: ReportData) -> Figure:
    terms = _ranked(results)
    figure = _with_caveat(6.2)
    sketch, *forests = theme.panels(figure, 4, 2)
    _network(sketch, terms)
    theme.title(sketch, "A", "The leading predictors")
    for axes, letter, (order, name) in zip(forests, "BCD", ORDERS.items(), strict=True):
        _forest(axes, terms[terms.order == order].head(14))
        theme.title(axes, letter, name)
    return figure


def profiles(results: ReportData) -> Figure:
    terms = _ranked(results)
    mixed = terms[(terms.order == 2) & (terms.parts.map(set).map(len) == 2)]
    pair = mixed.parts.iloc[0] if len(mixed) else list(terms[terms.order == 1].term[:2])
    labels = terms.set_index("term").label
    shown = {2: 15, 3: 40} if terms.order.eq(3).any() else {2: 15}
    figure = _with_caveat(8.6 if 3 in shown else 3.2)
    grid = figure.subplots(len(shown), 2, height_ratios=list(shown.values()), squeeze=False)
    for column, name in enumerate((pair * 2)[:2]):
        for row, (order, most) in enumerate(shown.items()):
            _forest(grid[row, column], _involving(terms, [name], order).head(most))
            theme.title(
                grid[row, column], "ABCD"[2 * row + column], f"{labels[name]}: order {order}"
            )
    return figure


def weak_predictors(results: ReportData) -> Figure:
    terms = _ranked(results)
    weak = list(terms[(terms.order == 1) & ~terms.excludes_one].term)
    figure = _with_caveat(4.8)
    for axes, letter, order, most in zip(
        theme.panels(figure, 2, 2), "AB", (2, 3), (13, 30), strict=True
    ):
        _forest(axes, _involving(terms, weak, order).head(most))
        theme.title(axes, letter, ORDERS[order])
    return figure


def marginal_effects(results: ReportData) -> Figure:
    table = results["marginal_effects"]
    numbers = [each for each in results.description.predictors if each.kind == "number"][
        :MOST_PANELS
    ]
    figure = theme.canvas(0.3 + 1.9 * max(1, ceil(len(numbers) / 3)))
    if not numbers:
        theme.nothing_to_show(figure.add_subplot(), "No predictor is a number.")
        return figure
    for axes, variable in zip(
        theme.panels(figure, len(numbers), 3, sharey=True), numbers, strict=True
    ):
        curve = table[table.variable == variable.name]
        axes.fill_between(
            curve.value, curve.risk_low, curve.risk_high, color=theme.SKY, alpha=0.4, lw=0
        )
        axes.plot(curve.value, curve.risk, color=theme.BLUE)
        axes.set_xlabel(fill(theme.with_unit(variable.label, variable.unit), 34))
        axes.set_ylim(0, 1.05 * table.risk_high.max())
        theme.as_percent(axes.yaxis)
    figure.supylabel("Mean predicted share of cases in the cohort", size=8)
    return figure


def precision(results: ReportData) -> Figure:
    table = results["precision"]
    figure = theme.canvas(3.4, width=theme.NARROW)
    axes = figure.add_subplot(aspect=1)
    for order, colour, marker in zip(
        (3, 2, 1), (theme.SKY, theme.ORANGE, "black"), "os^", strict=True
    ):
        if len(rows := table[table.order == order]):
            axes.scatter(
                rows.all_components, rows.selected, 9, colour, marker=marker, label=ORDERS[order]
            )
    widest = 1.05 * table[["selected", "all_components"]].max(axis=None)
    axes.axline((0, 0), slope=1, **theme.GUIDE)
    axes.set(xlim=(0, widest), ylim=(0, widest))
    axes.set_xlabel("99% HDI's width with all components (log odds)")
    axes.set_ylabel("Width with the selected ones (log odds)")
    axes.legend(loc="upper left", reverse=True)
    return figure


def _ranked(results: ReportData) -> pd.DataFrame:
    terms = results.rows("reconstruction", dropped=False)
    return terms.assign(parts=terms.term.str.split(":"))


def _involving(terms: pd.DataFrame, names: list[str], order: int) -> pd.DataFrame:
    return terms[(terms.order == order) & ~terms.parts.map(set(names).isdisjoint)]


def _with_caveat(height: float) -> Figure:
    figure = theme.canvas(height)
    figure.supxlabel(CAVEAT, size=7.5, style="italic", color=theme.GREY)
    return figure


def _colours(ratios: pd.Series) -> list[str]:
    return [theme.RED if ratio > 1 else theme.BLUE for ratio in ratios]


def _forest(axes: Axes, terms: pd.DataFrame) -> None:
    if terms.empty:
        theme.nothing_to_show(axes, "The study has no such terms.")
        return
    rows, colours = theme.name_rows(axes, list(terms.label)), _colours(terms.odds_ratio)
    axes.hlines(rows, terms.low_99, terms.high_99, colours, linewidth=0.8)
    axes.hlines(rows, terms.low_50, terms.high_50, colours, linewidth=3.5)
    axes.scatter(terms.odds_ratio, rows, s=10, c="black", marker="|", linewidths=0.8, zorder=3)
    theme.odds_ratio_axis(axes, "Odds ratio for one SD")


def _network(axes: Axes, terms: pd.DataFrame) -> None:
    """Dots, lines and faces for the first-, second- and third-order terms of four predictors."""
    leading = terms[terms.order == 1].head(4)
    corners = dict(zip(leading.term, [(0, 1), (-1, -0.7), (1, -0.7), (0, -0.1)], strict=False))
    effects = dict(zip(terms.parts.map(sorted).map(tuple), terms.odds_ratio, strict=True))
    largest = np.abs(np.log(terms.odds_ratio)).max()
    for size in (3, 2, 1):
        for names in combinations(corners, size):
            outer_face = size == 3 and len(corners) == 4 and leading.term.iloc[3] not in names
            if outer_face or (ratio := effects.get(tuple(sorted(names)))) is None:
                continue
            x, y = np.array([corners[name] for name in names]).T
            strength, colour = abs(np.log(ratio)) / largest, theme.RED if ratio > 1 else theme.BLUE
            if size == 3:
                axes.fill(x, y, color=colour, alpha=0.5 * strength, linewidth=0)
            elif size == 2:
                axes.plot(x, y, color=colour, linewidth=0.3 + 4 * strength)
            else:
                axes.scatter(x, y, 20 + 260 * strength, colour, edgecolors="white", zorder=3)
    for label, (x, y) in zip(leading.label, corners.values(), strict=False):
        axes.text(
            x, y + (0.25 if y > 0 else -0.27), fill(label, 16), ha="center", va="center", size=7
        )
    axes.set(xlim=(-1.4, 1.4), ylim=(-1.2, 1.4))
    axes.set_axis_off()
