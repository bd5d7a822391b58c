"""The volcano plot of a scan, and the vibration of its top tests."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rheumrisk.analyses.scan.view import KEYS, ScanView
from rheumrisk.estimation.multiplicity import FALSE_DISCOVERY_RATE
from rheumrisk.presentation import theme
from rheumrisk.presentation.results import ReportData

MOST_NAMED = 8
ROUND_RATIOS = [0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10]
WITHHELD = "Nothing can be shown without resting on too few people."


def scan_volcano(results: ReportData) -> Figure:
    scan, figure = ScanView(results), theme.canvas(3.9)
    volcano, spread = figure.subplots(1, 2, width_ratios=[2.4, 1])
    tests = scan.tests.assign(height=_height(scan.tests.cautious_p))
    if tests.empty:
        theme.nothing_to_show(volcano, WITHHELD)
        spread.set_axis_off()
        return figure
    replicated = tests.found & tests.replicated.eq(True)
    kinds = {
        "Not a finding": (~tests.found, theme.GREY, "."),
        "Finding": (tests.found & ~replicated, theme.ORANGE, "o"),
        "Replicated finding": (replicated, theme.BLUE, "D"),
    }
    for label, (rows, colour, marker) in kinds.items():
        if rows.any():
            some, many = tests[rows], rows.sum() > 1000
            volcano.scatter(
                some.estimate,
                some.height,
                16,
                colour,
                marker=marker,
                label=label,
                alpha=0.8,
                linewidths=0,
                rasterized=many,
            )
    volcano.axhline(-np.log10(FALSE_DISCOVERY_RATE / results.length("scan")), **theme.GUIDE)
    volcano.set_ylim(0, volcano.get_ylim()[1])
    _effect_axis(volcano, scan, "for 1 SD, or against the reference level")
    low, high = volcano.get_xlim()
    if scan.is_ratio and 2 < high / low < 12:
        volcano.set_xticks([each for each in ROUND_RATIOS if low <= each <= high])
    _name_the_top(volcano, tests[tests.found][:MOST_NAMED])
    figure.legend(loc="outside lower left", ncols=3)
    theme.title(volcano, "A", "Volcano plot")
    theme.quantile_plot(spread, np.sort(tests.cautious_p), theme.GREY)
    theme.title(spread, "B", "QQ plot")
    return figure


def _name_the_top(axes: Axes, top: pd.DataFrame) -> None:
    """The names stand in a column beside the points, so that none hides another."""
    if top.empty:
        return
    ticks = [each for each in axes.get_xticks() if axes.get_xlim()[0] <= each <= axes.get_xlim()[1]]
    axes.set_xticks(ticks)
    scale = axes.xaxis.get_transform()
    left, right = scale.transform(np.array(axes.get_xlim()))
    axes.set_xlim(*scale.inverted().transform(np.array([left, right + 0.6 * (right - left)])))
    line = {"arrowstyle": "-", "color": theme.LIGHT, "linewidth": 0.6, "relpos": (0, 0.5)}
    for place, each in enumerate(top.itertuples()):
        axes.annotate(
            each.name if len(each.name) <= 32 else each.name[:31] + "…",
            (each.estimate, each.height),
            (0.66, 0.96 - 0.06 * place),
            textcoords="axes fraction",
            size=6.5,
            va="center",
            arrowprops=line,
            bbox={"facecolor": "white", "linewidth": 0, "pad": 1},
        )


def scan_vibration(results: ReportData) -> Figure:
    scan = ScanView(results)
    tests, models = scan.vibration.dropna(subset="models"), results["scan_vibration_models"]
    figure = theme.canvas(2.2 * max(1, -(-len(tests) // 3)))
    if tests.empty:
        theme.nothing_to_show(
            figure.add_subplot(), "No test could be refitted with every adjuster."
        )
    for place, axes in enumerate(theme.panels(figure, len(tests), 3)):
        own = models.merge(tests[KEYS].iloc[[place]])
        height, many = _height(own.p), len(own) > 1000
        axes.scatter(own.estimate, height, 6, theme.BLUE, alpha=0.4, linewidths=0, rasterized=many)
        axes.scatter(own.estimate.iloc[-1], height.iloc[-1], 30, theme.RED, marker="x")
        axes.axhline(-np.log10(FALSE_DISCOVERY_RATE), **theme.GUIDE)
        axes.set_ylim(0, axes.get_ylim()[1])
        _effect_axis(axes, scan)
        name = tests.name.iloc[place]
        theme.title(axes, chr(ord("A") + place), name if len(name) <= 26 else name[:25] + "…")
    return figure


def _height(p: pd.Series) -> pd.Series:
    return -np.log10(p.clip(1e-300))


def _effect_axis(axes: Axes, scan: ScanView, per: str = "") -> None:
    label = f"{scan.measure.capitalize()} {per}".strip()
    if scan.is_ratio:
        theme.odds_ratio_axis(axes, label)
    else:
        axes.axvline(0, **theme.GUIDE)
    axes.set(xlabel=label, ylabel="-log₁₀ p")
