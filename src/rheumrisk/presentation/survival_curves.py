"""Curves of observed risk over time, with the numbers at risk under them."""

from itertools import cycle
from typing import Any, Literal

import pandas as pd
from matplotlib.axes import Axes

from rheumrisk.presentation import theme
from rheumrisk.presentation.formats import count
from rheumrisk.variables import FollowUpDescription

# More curves than this cannot be told apart.
MOST_CURVES = 8
LINE_STYLES = ["-", "--", "-.", ":"]
ROW_POINTS, LONGEST_NAME = 9.5, 20


def height_of(levels: int) -> float:
    """The inches that a panel with so many curves needs, with its numbers at risk."""
    return 2.7 + (levels + 1) * ROW_POINTS / 72


def draw_incidence(
    axes: Axes, curves: pd.DataFrame, follow_up: FollowUpDescription, thinned: bool
) -> None:
    """A curve and its 95% band for each `level`, from the rows of `incidence_curve`.

    Where the small-cell rule has `thinned` them, straight lines join the times that are left.
    """
    if curves.risk.isna().all():
        theme.nothing_to_show(
            axes, "There are too few events, or too few people without one, to show a curve."
        )
        return
    levels = curves.groupby("level", sort=False)
    for (level, rows), colour, style in zip(levels, cycle(theme.COLOURS), cycle(LINE_STYLES)):
        draw_curve(axes, rows, thinned, label=str(level), color=colour, linestyle=style)
    if len(levels) > 1:
        axes.legend(loc="upper left", fontsize=7)
    ticks = curves[curves.is_tick]
    axes.set_xticks(ticks.time.unique(), [f"{time:,g}" for time in ticks.time.unique()])
    axes.set_xlim(curves.time.min(), curves.time.max())
    axes.set_ylim(0, min(1.01, axes.get_ylim()[1] * 1.05))
    axes.grid(axis="y", color=theme.LIGHT, linewidth=0.4)
    theme.as_percent(axes.yaxis)
    since = f" since {follow_up.origin}" if follow_up.origin else " of follow-up"
    axes.set_xlabel((follow_up.unit or "time units").capitalize() + since)
    axes.set_ylabel("Cumulative incidence" if follow_up.competing else "Risk (Kaplan–Meier)")
    _numbers_at_risk(axes, ticks)


def draw_curve(axes: Axes, rows: pd.DataFrame, thinned: bool, **style: Any) -> None:
    shown = rows.dropna(subset="risk")
    if thinned and len(shown) and shown.time.min() > rows.time.min():
        shown = pd.concat([rows.head(1).assign(risk=0.0), shown])
    steps = "default" if thinned else "steps-post"
    axes.plot(shown.time, shown.risk, drawstyle=steps, **style)
    low, high = shown.risk_low.fillna(shown.risk), shown.risk_high.fillna(shown.risk)
    step: Literal["post"] | None = None if thinned else "post"
    axes.fill_between(shown.time, low, high, step=step, color=style["color"], alpha=0.15, lw=0)


def _numbers_at_risk(axes: Axes, ticks: pd.DataFrame) -> None:
    def write(text: str, time: float, row: int, shift: float = 0, **style: Any) -> None:
        axes.annotate(
            text,
            (time, 0),
            (shift, -36 - ROW_POINTS * row),
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            annotation_clip=False,
            va="center",
            size=6.5,
            **style,
        )

    start, levels = ticks.time.min(), ticks.groupby("level", sort=False)
    write("Number at risk", start, 0, -16, ha="right", weight="bold")
    for row, ((level, rows), colour) in enumerate(zip(levels, cycle(theme.COLOURS)), start=1):
        name = (
            str(level) if len(str(level)) <= LONGEST_NAME else str(level)[: LONGEST_NAME - 1] + "…"
        )
        write(name, start, row, -24, ha="right")
        write("■", start, row, -19, ha="center", color=colour)
        for time, people in zip(rows.time, rows.at_risk, strict=True):
            write(count(people), time, row, ha="center")
