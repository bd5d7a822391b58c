"""How well the models predict, and whether the recommended one's risks are right."""

from itertools import cycle
from math import ceil
from string import ascii_uppercase
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rheumrisk.analyses.prediction.report import shown_performance
from rheumrisk.models.registry import MODELS
from rheumrisk.presentation import curves, theme
from rheumrisk.presentation.formats import interval
from rheumrisk.presentation.horizons import by_horizon, distinct, is_skipped
from rheumrisk.presentation.results import SAMPLE_LABELS, ReportData

SAMPLE_COLOURS = {"cross_validation": theme.BLUE, "external": theme.ORANGE}
MOST_SUBGROUPS = 40


def comparison(results: ReportData) -> Figure:
    horizons, letters = distinct(results["comparison"], "horizon"), cycle(ascii_uppercase)
    figure = theme.canvas(len(horizons) + 0.24 * len(results["comparison"]))
    panels = theme.panels(figure, 2 * len(horizons), 2, sharey="row")
    for at, aucs, differences in zip(horizons, panels[::2], panels[1::2], strict=True):
        table = results.rows("comparison", **at)
        rows = theme.name_rows(aucs, [MODELS[model].label for model in table.model])
        colours = [theme.RED if chosen else theme.BLUE for chosen in table.recommended]
        theme.intervals(aucs, rows, table, "auc", colours)
        aucs.set_xlabel(f"AUC{by_horizon(at, results.description)}, with 95% interval")
        aucs.locator_params(axis="x", nbins=4)
        theme.title(aucs, next(letters), "Cross-validated")
        theme.intervals(differences, rows, table, "difference", colours)
        differences.axvline(0, **theme.GUIDE)
        if len(table) == 1:
            differences.set_xlim(-0.01, 0.01)
        differences.locator_params(axis="x", nbins=5)
        differences.tick_params(axis="y", length=0)
        differences.set_xlabel("Paired difference in AUC")
        theme.title(differences, next(letters), "Against the recommended")
    return figure


def roc(results: ReportData) -> Figure:
    if results.description.follow_up:
        return _roc_by_horizon(results)
    models = results.rows("performance", sample="test").model
    figure = theme.canvas(
        0.4 + 1.85 * ceil(len(models) / 4), width=1.8 * min(4, max(2, len(models)))
    )
    for axes, model in zip(theme.panels(figure, len(models), 4), models, strict=True):
        curves.draw_roc(axes, results, model, "test", theme.GREEN, "Smoothed AUC")
        legend = axes.legend(loc="lower right", handlelength=0, fontsize=6.5, borderpad=0)
        legend.get_texts()[0].set_multialignment("right")
        axes.set_title(MODELS[model].label.split(" (")[0], size=8)
        axes.set(xlabel="", ylabel="", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    figure.supxlabel("False-positive rate", size=8)
    figure.supylabel("True-positive rate", size=8)
    return figure


def _roc_by_horizon(results: ReportData) -> Figure:
    measured = shown_performance(results).query("recommended")
    samples = [name for name in SAMPLE_COLOURS if measured["sample"].eq(name).any()]
    figure, panels = curves.lettered_panels([SAMPLE_LABELS[name] for name in samples], 3.5)
    for axes, sample in zip(panels, samples, strict=True):
        rows = measured[measured["sample"].eq(sample) & measured.auc.notna()]
        if rows.empty:
            theme.nothing_to_show(axes, "No horizon can be judged in this sample.")
            continue
        for (_, row), colour in zip(rows.iterrows(), cycle(theme.COLOURS)):
            curve = results.rows("roc", sample=sample, horizon=row.horizon)
            label = f"AUC{by_horizon(row, results.description)}: {interval(row, 'auc')}"
            false, true = [1, *(1 - curve.specificity), 0], [1, *curve.sensitivity, 0]
            axes.plot(false, true, color=colour, label=label)
        curves.as_roc_axes(axes)
        axes.legend(loc="lower right", fontsize=7, handlelength=1)
    return figure


def calibration(results: ReportData) -> Figure:
    figure, panels = _panels_by_sample(results)
    for axes, keys in panels:
        colour, groups = SAMPLE_COLOURS[keys["sample"]], results.rows("calibration", **keys)
        has_smooth = "smooth_calibration" in results
        curves.draw_calibration(axes, groups, colour, marker="o", ls="" if has_smooth else "-")
        if has_smooth:
            curves.draw_smooth_calibration(axes, results.rows("smooth_calibration", **keys), colour)
    return figure


def decisions(results: ReportData) -> Figure:
    figure, panels = _panels_by_sample(results)
    for axes, keys in panels:
        name = "external_decisions" if keys["sample"] == "external" else "decisions"
        at = {"horizon": keys["horizon"]} if "horizon" in keys else {}
        curves.draw_decisions(axes, [("Act on the model", theme.BLUE, results.rows(name, **at))])
    return figure


def _panels_by_sample(results: ReportData) -> tuple[Figure, list[tuple[Axes, dict[str, Any]]]]:
    """A panel for each horizon and sample. Those that are skipped say why, and are not returned."""
    table = results.rows("validation", population="everyone", weighted=False)
    table = table.sort_values("horizon", kind="stable") if "horizon" in table else table
    rows = [row for _, row in table.iterrows()]
    titles = [SAMPLE_LABELS[row["sample"]] + by_horizon(row, results.description) for row in rows]
    figure, panels = curves.lettered_panels(titles)
    keys, drawn = distinct(table, "sample", "weighted", "horizon"), []
    for axes, row, own in zip(panels, rows, keys, strict=True):
        if is_skipped(row):
            theme.nothing_to_show(axes, f"Skipped, since {row.skipped}.")
        else:
            drawn.append((axes, own))
    return figure, drawn


def subgroups(results: ReportData) -> Figure:
    """The first few at each horizon. The report's table has them all."""
    whole = results.rows("subgroups", sample="cross_validation", weighted=False)
    whole = whole.dropna(subset="predicted")
    if whole.empty:
        figure = theme.canvas(1.1)
        theme.nothing_to_show(figure.add_subplot(), "The study has no subgroups that can be shown.")
        return figure
    horizons, letters = distinct(whole, "horizon"), cycle(ascii_uppercase)
    tables = [
        (whole[whole.horizon == at["horizon"]] if at else whole).head(MOST_SUBGROUPS)
        for at in horizons
    ]
    figure = theme.canvas(sum(1.1 + 0.2 * len(table) for table in tables))
    panels = theme.panels(figure, 2 * len(tables), 2, sharey="row")
    for at, table, risks, aucs in zip(horizons, tables, panels[::2], panels[1::2], strict=True):
        when = by_horizon(at, results.description)
        rows = theme.name_rows(risks, list(table.variable + ": " + table.level))
        theme.intervals(risks, rows, table, "observed", theme.BLUE, label="Observed")
        risks.scatter(table.predicted, rows, 45, theme.RED, marker="|", zorder=4, label="Predicted")
        theme.as_percent(risks.xaxis)
        risks.set_xlabel(f"Risk{when}" if at else "Share with the outcome")
        risks.legend(loc="best")
        theme.title(risks, next(letters), "Calibration")
        theme.intervals(aucs, rows, table, "auc", theme.BLUE)
        aucs.tick_params(axis="y", length=0)
        aucs.set_xlabel(f"AUC{when} within the group")
        theme.title(aucs, next(letters), "Discrimination")
    return figure
