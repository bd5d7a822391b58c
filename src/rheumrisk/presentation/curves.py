"""The calibration, decision and ROC curves that several sections draw."""

from collections.abc import Sequence
from itertools import cycle
from math import ceil
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rheumrisk.presentation import theme
from rheumrisk.presentation.formats import interval
from rheumrisk.presentation.results import ReportData


def draw_calibration(axes: Axes, groups: pd.DataFrame, colour: str, **style: Any) -> None:
    if groups.empty:
        theme.nothing_to_show(axes, "There are too few cases or controls to show.")
        return
    axes.vlines(groups.predicted, groups.observed_low, groups.observed_high, colour, linewidth=0.8)
    axes.plot(groups.predicted, groups.observed, color=colour, linewidth=0.8, **style)
    observed = "Observed risk" if "horizon" in groups else "Observed share"
    axes.axline((0, 0), slope=1, **theme.GUIDE)
    axes.set(xlabel="Predicted risk", ylabel=observed)
    theme.as_percent(axes.xaxis, axes.yaxis)


def draw_smooth_calibration(axes: Axes, curve: pd.DataFrame, colour: str) -> None:
    low, high = curve.observed_low, curve.observed_high
    axes.fill_between(curve.predicted, low, high, color=colour, alpha=0.15, linewidth=0)
    axes.plot(curve.predicted, curve.observed, color=colour)


def draw_decisions(axes: Axes, curves: Sequence[tuple[str, str, pd.DataFrame]]) -> None:
    """Each label, colour and curve of net benefit, beside acting for all and for nobody."""
    curves = [each for each in curves if len(each[2])]
    if not curves:
        theme.nothing_to_show(axes, "There are too few cases or controls to show.")
        return
    for label, colour, curve in curves:
        axes.plot(curve.threshold, 100 * curve.net_benefit, color=colour, label=label)
    every = pd.concat(curve for *_, curve in curves).sort_values("threshold")
    axes.plot(
        every.threshold, 100 * every.acting_for_all, "--", color=theme.GREY, label="Act for all"
    )
    axes.axhline(0, color="black", linewidth=0.6, label="Act for nobody")
    top = 100 * every[["net_benefit", "acting_for_all"]].max().clip(lower=1e-4).max()
    axes.set(ylim=(-0.15 * top, 1.1 * top), xlabel="Risk at which one would act")
    axes.set_ylabel("Net benefit (true cases in 100 people)")
    theme.as_percent(axes.xaxis)
    axes.legend(loc="upper right")


def lettered_panels(titles: Sequence[str], height: float = 3.2) -> tuple[Figure, list[Axes]]:
    """A figure with a panel for each title, two across. One alone takes a journal's single column."""
    width = theme.WIDTH if len(titles) > 1 else 3.5
    figure = theme.canvas(height * ceil(len(titles) / 2), width)
    panels = theme.panels(figure, len(titles), 2)
    for axes, letter, title in zip(panels, cycle(ascii_uppercase), titles):
        theme.title(axes, letter, title)
    return figure, panels


def draw_roc(
    axes: Axes, results: ReportData, model: str, sample: str, colour: str, name: str
) -> None:
    curve = results.rows("roc", model=model, sample=sample)
    measured = results.rows("performance", model=model, sample=sample).iloc[0]

    def points(radius: pd.Series) -> np.ndarray:
        return np.array([1 - radius * np.cos(curve.angle), radius * np.sin(curve.angle)])

    band = np.hstack([points(curve.radius_low), points(curve.radius_high)[:, ::-1]])
    axes.fill(*band, color=colour, alpha=0.2, linewidth=0)
    auc = interval(measured, "binormal_auc") if pd.notna(measured.binormal_auc) else "not defined"
    label = f"{name}:\n{auc}"
    axes.plot(*points(curve.radius), color=colour, label=label)
    axes.plot(*points(curve.empirical_radius), color=colour, linewidth=0.5)
    as_roc_axes(axes)


def as_roc_axes(axes: Axes) -> None:
    axes.plot([0, 1], [0, 1], **theme.GUIDE)
    axes.set(xlabel="False-positive rate", ylabel="True-positive rate", aspect=1)
    axes.set(xlim=(0, 1), ylim=(0, 1.005))
