"""Priors beside posteriors, and what becomes of the answer as the priors weaken."""

from math import ceil
from textwrap import fill

import pandas as pd
from matplotlib.figure import Figure

from rheumrisk.presentation import theme
from rheumrisk.presentation.formats import amount
from rheumrisk.presentation.results import ReportData

CURVES = {
    "published": ("Published prior", theme.GREY, "--"),
    "vague": ("Posterior, vague prior", theme.ORANGE, "-."),
    "informative": ("Posterior, published prior", theme.BLUE, "-"),
}


def priors(results: ReportData) -> Figure:
    checks = results["prior_checks"]
    figure = theme.canvas(0.5 + 2.1 * ceil(len(checks) / 3))
    if checks.empty:
        theme.nothing_to_show(
            figure.add_subplot(), "The priors' predictors vary in too few people."
        )
        return figure
    for axes, (_, check) in zip(
        theme.panels(figure, len(checks), 3), checks.iterrows(), strict=True
    ):
        curves = results.rows("prior_densities", term=check.term)
        for name, (label, colour, style) in CURVES.items():
            axes.plot(curves.log_odds_ratio, curves[name], style, color=colour, label=label)
        axes.axvline(0, color=theme.LIGHT, zorder=0)
        axes.set(
            title=fill(check.label, 24),
            xlabel=f"Log odds ratio{_step(check)}",
            ylabel="Density",
            ylim=0,
        )
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def prior_sweep(results: ReportData) -> Figure:
    checks = results["prior_checks"]
    figure = theme.canvas(0.3 + 1.8 * ceil(len(checks) / 3))
    for axes, (_, check) in zip(
        theme.panels(figure, len(checks), 3, sharey=True), checks.iterrows(), strict=True
    ):
        fits = results.rows("prior_effects", term=check.term).sort_values(["prior", "widened"])
        names = [f"SD × {by}" for by in fits.widened[1:-1]]
        rows = theme.name_rows(axes, ["As published", *names, "Vague"])
        theme.intervals(axes, rows, fits, "odds_ratio", theme.BLUE)
        axes.hlines(rows, fits.low_90, fits.high_90, theme.BLUE, linewidth=2.5)
        theme.odds_ratio_axis(axes, f"Odds ratio{_step(check)}")
        axes.set_title(fill(check.label, 24))
    return figure


def prior_importances(results: ReportData) -> Figure:
    table = results["prior_importances"].nlargest(20, "importance")
    figure = theme.canvas(0.8 + 0.22 * len(table), width=theme.NARROW)
    axes = figure.add_subplot(xlabel="Share of the fall in Gini impurity")
    axes.barh(theme.name_rows(axes, list(table.label)), table.importance, 0.6, color=theme.BLUE)
    return figure


def _step(check: pd.Series) -> str:
    if check.kind != "number":
        return ""
    return f" per {amount(check.per_units, check.unit)}"
