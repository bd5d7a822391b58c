"""The one look of every figure. The colours are Okabe and Ito's, which the colour-blind can tell apart."""

from collections.abc import Callable, Sequence
from math import ceil
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import (
    FormatStrFormatter,
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullLocator,
)

from rheumrisk.presentation.fonts import add_fallback_fonts
from rheumrisk.presentation.results import ReportData

BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442",
)  # fmt: skip
GREY, LIGHT = "#6B6B6B", "#D9D9D9"
COLOURS = [BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY, "black", YELLOW]
GROUP_COLOURS = {"cases": RED, "controls": BLUE}
# A journal's double and single columns, in inches.
WIDTH, NARROW = 7.2, 3.5
GUIDE: dict[str, Any] = {"color": GREY, "linewidth": 0.7, "linestyle": "--", "zorder": 1}

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    # A title that may move is measured against its axes again at every drawing.
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "savefig.dpi": 300,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    # Users' labels are text, even with a dollar sign in them.
    "text.parse_math": False,
    # The same figure gives the same file.
    "svg.hashsalt": "rheumrisk",
}


def draw_figure(draw: Callable[[ReportData], Figure], results: ReportData) -> Figure:
    """A figure in the theme's style, labelled if its data are simulated."""
    with mpl.rc_context(_STYLE):
        figure = draw(results)
        if results.simulated:
            figure.suptitle("SIMULATED DATA", x=0.995, ha="right", color=RED, weight="bold")
        add_fallback_fonts(figure)
    return figure


def save_figure(figure: Figure, png: Path) -> None:
    """Save it as PNG, and beside that as SVG and PDF."""
    with mpl.rc_context(_STYLE):
        # With a layout engine, every `savefig` would lay the figure out and draw it twice.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)
        figure.savefig(png, pil_kwargs={"compress_level": 3})
        figure.savefig(png.with_suffix(".svg"), metadata={"Date": None, "Creator": None})
        figure.savefig(png.with_suffix(".pdf"), metadata={"CreationDate": None})


def canvas(height: float, width: float = WIDTH) -> Figure:
    return Figure((width, height), layout="constrained")


def panels(figure: Any, count: int, across: int, **sharing: Any) -> list[Axes]:
    """`count` axes in rows of at most `across`."""
    if not count:
        return []
    across = max(1, min(count, across))
    grid = list(
        figure.subplots(max(1, ceil(count / across)), across, squeeze=False, **sharing).flat
    )
    for spare in grid[count:]:
        spare.set_axis_off()
    return grid[:count]


def title(axes: Axes, letter: str, text: str) -> None:
    axes.set_title(fill(f"{letter}  {text}", 42))


def with_unit(label: str, unit: object) -> str:
    return f"{label} ({unit})" if isinstance(unit, str) and unit else label


def name_rows(axes: Axes, labels: Sequence[str]) -> np.ndarray:
    """Label a row for each name, from the top down, and give their positions."""
    positions = np.arange(len(labels))
    axes.set_yticks(positions, [text if len(text) <= 52 else text[:51] + "…" for text in labels])
    axes.set_ylim(max(len(labels), 1) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0, labelsize=7)
    axes.spines["left"].set_visible(False)
    return positions


def intervals(axes: Axes, rows: Any, table: Any, name: str, colour: Any, **dot: Any) -> None:
    """A dot at a table's column `name`, on a line from `name_low` to `name_high`."""
    axes.hlines(rows, table[f"{name}_low"], table[f"{name}_high"], colors=colour, linewidth=1)
    axes.scatter(table[name], rows, s=14, c=colour, zorder=3, **dot)


def quantile_plot(axes: Axes, sorted_p: Any, colour: Any) -> None:
    """Rising p-values against those that chance would give."""
    expected = (np.arange(len(sorted_p)) + 0.5) / len(sorted_p)
    observed = np.maximum(sorted_p, 1e-300)
    axes.scatter(
        -np.log10(expected), -np.log10(observed), 8, colour, rasterized=len(expected) > 1000
    )
    axes.axline((0, 0), slope=1, **GUIDE)
    axes.set(xlabel="Expected by chance (-log₁₀ p)", ylabel="Observed (-log₁₀ p)")


def as_percent(*axes: Axis) -> None:
    for axis in axes:
        axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.3g}%"))


def odds_ratio_axis(axes: Axes, label: str) -> None:
    axes.axvline(1, **GUIDE)
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    if high / low < 3:
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    elif high / low < 50:
        axes.xaxis.set_major_locator(LogLocator(base=2, numticks=7))
    axes.xaxis.set_major_formatter(FormatStrFormatter("%g"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(label)


def nothing_to_show(axes: Axes, why: str) -> None:
    axes.text(
        0.5, 0.5, fill(why, 45), ha="center", va="center", color=GREY, transform=axes.transAxes
    )
    axes.set_axis_off()
