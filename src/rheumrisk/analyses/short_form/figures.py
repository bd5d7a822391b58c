"""The short forms' accuracy against their length, and how often each predictor was chosen."""

from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from rheumrisk.analyses.short_form.report import FormTables
from rheumrisk.presentation import theme
from rheumrisk.presentation.results import ReportData


def short_form(results: ReportData) -> Figure:
    tables = FormTables(results)
    populations = {"cohort": "The study's cohort"} if tables.narrowed else {}
    populations["everyone"] = "Everyone eligible"
    parts = [(horizon, name) for horizon in tables.horizons for name in populations]
    figure = theme.canvas(0.4 + 2.7 * ceil(len(parts) / 2))
    for axes, (horizon, name) in zip(theme.panels(figure, len(parts), 2), parts, strict=True):
        _draw_accuracy(axes, tables, horizon, name)
        axes.set_title(populations[name] + (f": risk{tables.by(horizon)}" if horizon else ""))
    keys = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if keys:
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=3)
    return figure


def short_form_choices(results: ReportData) -> Figure:
    table = results["short_form_choices"]
    folds, final = (
        table.pivot(index="variable", columns="size", values=name) for name in ("folds", "in_form")
    )
    often = (folds + final).sum(axis=1).sort_values(ascending=False, kind="stable")
    names, out_of = often.index[often > 0], table.out_of.max()
    folds, final = folds.loc[names], final.loc[names]
    figure = theme.canvas(0.7 + 0.2 * len(names))
    axes = figure.subplots()
    shades = LinearSegmentedColormap.from_list("chosen", ["white", theme.SKY])
    axes.imshow(folds, cmap=shades, vmin=0, vmax=out_of, aspect="auto", interpolation="none")
    for (row, column), count in np.ndenumerate(folds.to_numpy()):
        if in_form := final.iloc[row, column]:
            axes.add_patch(Rectangle((column - 0.46, row - 0.42), 0.92, 0.84, fill=False, lw=0.8))
        if count or in_form:
            axes.text(column, row, str(count), ha="center", va="center_baseline", size=7)
    labels = table.drop_duplicates("variable").set_index("variable").label
    theme.name_rows(axes, labels[names].tolist())
    axes.set_xticks(range(folds.shape[1]), list(map(str, folds.columns)))
    axes.set(
        xlabel="Predictors in the form", title=f"Folds, of {out_of}, that chose each predictor"
    )
    return figure


def _draw_accuracy(axes: Axes, tables: FormTables, horizon: float | None, population: str) -> None:
    full = tables.measured("full", None, horizon, population=population)
    if full is None or pd.isna(full.auc):
        theme.nothing_to_show(axes, "Too few cases or controls to judge the forms.")
        return
    forms = tables.results["short_form"].drop_duplicates("size").sort_values(["questions", "size"])
    axes.axhline(full.auc, label="Every predictor", **theme.GUIDE)
    styles = [
        ("model", "Short form", theme.BLUE, "o"),
        ("points", "Its points score", theme.ORANGE, "s"),
    ]
    for place, (version, label, colour, marker) in enumerate(styles):
        if version == "points" and population == "cohort":
            continue
        rows = pd.DataFrame(
            tables.measured(version, size, horizon, population=population) for size in forms["size"]
        )
        x = forms.questions.to_numpy() + place * forms.questions.max() / 70
        axes.plot(x, rows.auc, color=colour, marker=marker, label=label)
        axes.vlines(x, rows.auc_low, rows.auc_high, colors=colour, linewidth=0.8)
        if version == "model":
            for size, at, top in zip(forms["size"], x, rows.auc_high, strict=True):
                axes.annotate(
                    size, (at, top), (0, 2), textcoords="offset points", ha="center", size=7
                )
    axes.margins(y=0.12)
    axes.set(xlabel="Questions", ylabel="AUC", xlim=(0, 1.08 * forms.questions.max() + 0.3))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
