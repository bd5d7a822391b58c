"""The association's figures: forest plots, the dose-response curve and the absolute effects."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rheumrisk.analyses.association import layout
from rheumrisk.analyses.association.view import (
    ExposureView,
    effect_text,
    exposure_views,
    significant_figures,
)
from rheumrisk.presentation import theme
from rheumrisk.presentation.formats import p_value
from rheumrisk.presentation.ratio_ticks import ratio_ticks
from rheumrisk.presentation.results import ReportData
from rheumrisk.presentation.survival_curves import draw_incidence, height_of

MOST_LINES = 60
# The share of the dose-response panel's height that the histogram takes.
HISTOGRAM_HEIGHT = 0.22


@dataclass(frozen=True)
class Line:
    """A line of a forest plot. One without a `row` is a heading, or a reference group."""

    label: str
    row: pd.Series | None = None
    people: str = ""
    text: str = ""
    heading: bool = False


def association_effects(results: ReportData) -> Figure:
    def lines(view: ExposureView) -> list[Line]:
        found, groups = [], view.table("groups").set_index("group")
        for adjustment, rows in view.table().groupby("adjustment", sort=False):
            test = rows[rows.reference.isna() & rows.term.eq("trend")].p.dropna()
            trend = f"p for trend {_equals(test.iloc[0])}" if len(test) else ""
            found.append(Line(f"Model: {adjustment}", text=trend, heading=True))
            for _, row in rows[rows.reference.isna() & rows.term.eq("per_sd")].iterrows():
                found.append(Line(view.term_label(row), row, layout.people_text(row)))
            people = layout.people_text(groups.iloc[0])
            found.append(Line(view.reference, None, people, f"{view.no_effect} (reference)"))
            for _, row in rows[rows.reference.notna()].iterrows():
                people = layout.people_text(pd.Series(groups.loc[row.term]))
                found.append(Line(view.term_label(row), row, people))
        return found

    return _forests(results, lines, summed_up=False)


def association_subgroups(results: ReportData) -> Figure:
    def lines(view: ExposureView) -> list[Line]:
        found = [
            Line(layout.level_label(view, "Everyone", row), row, layout.people_text(row))
            for _, row in view.compared(view.table("checks", check="main")).iterrows()
        ]
        for _, rows in view.table("subgroups").groupby("variable", sort=False):
            test = view.interaction(rows)
            text = f"Interaction: p {_equals(test.p)}, q {_equals(test.q)}" * pd.notna(test.q)
            found.append(Line(theme.with_unit(test.label, test.unit), text=text, heading=True))
            found += [
                Line(layout.level_label(view, row.level, row), row, layout.people_text(row))
                for _, row in view.compared(rows).iterrows()
            ]
        return found

    return _forests(results, lines)


def association_checks(results: ReportData) -> Figure:
    def lines(view: ExposureView) -> list[Line]:
        rows = view.compared(view.table("checks")).iterrows()
        return [
            Line(layout.check_label(view, row), row, layout.people_text(row)) for _, row in rows
        ]

    return _forests(results, lines)


def _equals(p: float) -> str:
    text = p_value(p)
    return text.replace("<", "< ") if text.startswith("<") else f"= {text}"


def _forests(
    results: ReportData, lines_of: Callable[[ExposureView], list[Line]], summed_up: bool = True
) -> Figure:
    """A panel for each exposure. With `summed_up`, each estimate is for the same comparison."""
    views = exposure_views(results)
    lines = [lines_of(view) for view in views]
    shown = [
        each if len(each) <= MOST_LINES else [*each[:MOST_LINES], Line("The table has the rest")]
        for each in lines
    ]
    heights = [0.17 * len(each) + 0.95 for each in shown]
    figure = theme.canvas(sum(heights))
    grid = figure.add_gridspec(len(views), 2, height_ratios=heights, width_ratios=[1, 0.8])
    for index, (view, own) in enumerate(zip(views, shown, strict=True)):
        axes = figure.add_subplot(grid[index, 0])
        _forest(axes, figure.add_subplot(grid[index, 1]), view, own)
        words = f"against {view.reference}" if not view.is_number else ""
        if view.is_number and summed_up and (row := view.main("per_sd")) is not None:
            words = view.contrast_words(row)
        label = fill(f"{view.measure_label} {words}".strip(), 45)
        axes.axvline(view.no_effect, **theme.GUIDE)
        axes.set_xlabel(label)
        if view.is_ratio:
            axes.set_xscale("log")
            ratio_ticks(axes.xaxis, *axes.get_xlim())
        letter = f"{ascii_uppercase[index]}  " if len(views) > 1 else ""
        axes.set_title(fill(letter + view.axis_label, 42))
    return figure


def _forest(axes: Axes, beside: Axes, view: ExposureView, lines: Sequence[Line]) -> None:
    positions = theme.name_rows(axes, [line.label for line in lines])
    beside.set_axis_off()
    beside.set_ylim(axes.get_ylim())
    for x, text in (
        (0.36, layout.people_heading(view)),
        (1, f"{view.measure.capitalize()} (95% CI)"),
    ):
        beside.text(x, -0.7, text, ha="right", va="bottom", weight="bold", size=7)
    for position, line, tick in zip(positions, lines, axes.get_yticklabels(), strict=True):
        text = line.text
        tick.set_fontweight("bold" if line.heading else "normal")
        if line.row is not None and pd.notna(line.row.estimate):
            text = effect_text(line.row)
            axes.hlines(position, line.row.low, line.row.high, theme.BLUE, linewidth=1)
            axes.plot(line.row.estimate, position, "s", color=theme.BLUE, markersize=3.5)
        elif line.row is not None:
            text = "not estimable" if pd.notna(line.row.note) else "withheld"
        elif line.people:
            axes.plot(view.no_effect, position, "s", color=theme.BLUE, mfc="white", markersize=3.5)
        beside.text(0.36, position, line.people, ha="right", va="center", size=7)
        beside.text(1, position, text, ha="right", va="center", size=7)
    # Without a point of its own, a panel with no estimates would have no scale.
    axes.update_datalim([(view.no_effect * 0.999, 0), (view.no_effect * 1.001, 0)])


def association_dose_response(results: ReportData) -> Figure:
    views = exposure_views(results)
    figure = theme.canvas(3.1 * len(views))
    grid = figure.add_gridspec(len(views), 2, width_ratios=[1.25, 1])
    letters = iter([*ascii_uppercase, *(letter * 2 for letter in ascii_uppercase)])
    for index, view in enumerate(views):
        if view.is_number:
            axes = figure.add_subplot(grid[index, 0])
            _curve(axes, view)
            theme.title(axes, next(letters), "Dose–response")
        axes = figure.add_subplot(grid[index, 1] if view.is_number else grid[index, :])
        theme.title(axes, next(letters), f"Standardised {view.table('risks').measure.iloc[0]}")
        _absolute(axes, view)
    return figure


def association_incidence(results: ReportData) -> Figure:
    views, follow_up = exposure_views(results), results.description.follow_up
    assert follow_up
    figure = theme.canvas(sum(height_of(len(view.groups)) for view in views))
    for axes, view in zip(theme.panels(figure, len(views), 1), views, strict=True):
        curves = view.table("incidence")
        curves = curves.assign(level=curves.level.map(view.groups))
        draw_incidence(axes, curves, follow_up, results.withholds)
        axes.set_title(fill(view.axis_label, 80))
    return figure


def _curve(axes: Axes, view: ExposureView) -> None:
    curve, overall, bend = view.table("curve"), view.main("overall"), view.main("nonlinearity")
    if curve.empty or overall is None or bend is None:
        reason = view.table(adjustment=view.model.adjustment).note.fillna("Withheld").iloc[-1]
        theme.nothing_to_show(axes, f"{view.label}. {reason}")
        return
    axes.fill_between(curve.value, curve.low, curve.high, color=theme.BLUE, alpha=0.2, linewidth=0)
    axes.plot(curve.value, curve.estimate, color=theme.BLUE)
    axes.plot(view.model["median"], view.no_effect, "o", color=theme.BLUE, mfc="white")
    axes.axhline(view.no_effect, **theme.GUIDE)
    scale, back = (np.log, np.exp) if view.is_ratio else (np.positive, np.positive)
    low, high = scale(curve.low.min()), scale(curve.high.max())
    if view.is_ratio:
        axes.set_yscale("log")
        ratio_ticks(axes.yaxis, curve.low.min() / 1.05, curve.high.max() * 1.05)
    else:
        axes.set_yticks([y for y in axes.get_yticks() if low <= y <= high])
    axes.set_ylim(
        back(low - 1.6 * HISTOGRAM_HEIGHT * (high - low)), back(high + 0.2 * (high - low))
    )
    tests = f"Overall p {_equals(overall.p)}\nNon-linearity p {_equals(bend.p)}"
    axes.text(0.03, 0.99, tests, transform=axes.transAxes, va="top", size=7)
    against = significant_figures(view.model["median"])
    axes.set_xlabel(fill(view.axis_label, 55))
    axes.set_ylabel(fill(f"{view.measure_label} against {against} (95% CI)", 42))
    bins = view.table("distribution")
    heights, below = HISTOGRAM_HEIGHT * bins.share / bins.share.max(), axes.get_xaxis_transform()
    if len(bins):
        axes.bar(
            bins.value, heights, 0.9 * bins.width, color=theme.LIGHT, transform=below, zorder=0
        )


def _absolute(axes: Axes, view: ExposureView) -> None:
    (when, table), groups = list(view.risks.items())[-1], view.table("groups")
    rows, outcome = table.head(len(groups)), view.results.description.outcome
    if rows.estimate.isna().all():
        theme.nothing_to_show(axes, rows.note.fillna("Withheld").iloc[0])
        return
    positions = np.arange(len(rows))
    axes.vlines(positions, rows.low, rows.high, theme.BLUE, linewidth=1)
    axes.plot(positions, rows.estimate, "s", color=theme.BLUE)
    labels = [fill(view.range_of(group) or group.label, 12) for _, group in groups.iterrows()]
    crowded = len(labels) > (5 if view.is_number else 9)
    axes.set_xticks(positions, labels, size=7, rotation=90 * crowded)
    axes.set(xlim=(-0.5, len(rows) - 0.5), xlabel=fill(view.axis_label, 45))
    measure = rows.measure.iloc[0]
    axes.set_ylabel(fill(f"{measure.capitalize()} of {outcome}{when} (95% CI)", 42))
    if measure == "risk":
        axes.set_ylim(bottom=0)
        theme.as_percent(axes.yaxis)
