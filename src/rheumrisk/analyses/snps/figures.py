"""SNP association, forests and subgroups."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from rheumrisk.presentation import theme
from rheumrisk.presentation.results import ReportData

DESIGNS = {
    "nested": "Ranked inside each fold",
    "halves": "From one half to the other",
    "ranked_first": "Ranked on everyone (biased)",
    "ranked_first_shuffled": "The same, outcome shuffled",
}


def manhattan(results: ReportData) -> Figure:
    table = results["snp_associations"].dropna(subset="p")
    chromosome = table.chrom.fillna("").astype(str)
    table = table.assign(
        chrom=chromosome, key=pd.to_numeric(chromosome, errors="coerce").fillna(99)
    )
    table = table.sort_values(["key", "chrom", "pos"], kind="stable").reset_index()
    figure = theme.canvas(2.8)
    along, spread = figure.subplots(1, 2, width_ratios=[2.3, 1])
    colours = np.where(pd.factorize(table.chrom)[0] % 2, theme.SKY, theme.BLUE)
    along.scatter(
        table.index, -np.log10(table.p.clip(1e-300)), 5, colours, rasterized=len(table) > 1000
    )
    along.axhline(-np.log10(0.05 / max(1, len(table))), **theme.GUIDE)
    middles = table.index.to_series().groupby(table.chrom, sort=False).mean()
    along.set_xticks(middles, middles.index, size=6)
    along.set(xlabel="SNPs in order, by chromosome", ylabel="-log₁₀ p")
    theme.title(along, "A", "Manhattan plot")
    theme.quantile_plot(spread, np.sort(table.p), theme.BLUE)
    theme.title(spread, "B", "QQ plot")
    return figure


def snp_forests(results: ReportData) -> Figure:
    table = results["snp_forests"]
    figure = theme.canvas(0.8 + 0.19 * len(table))
    axes = figure.add_subplot(xlabel="AUC, with 95% interval")
    names = [f"{DESIGNS[each.design]}: {each.choice} {each.snps}" for each in table.itertuples()]
    honest = np.where(table.choice == "top", theme.BLUE, theme.GREY)
    colours = np.where(table.design.str.startswith("ranked_first"), theme.RED, honest)
    theme.intervals(axes, theme.name_rows(axes, names), table, "auc", colours)
    axes.axvline(0.5, **theme.GUIDE)
    return figure


def snp_subgroups(results: ReportData) -> Figure:
    figure = theme.canvas(3.4, width=theme.NARROW)
    axes = figure.add_subplot(xlabel="First MDS axis", ylabel="Second MDS axis")
    groups = results["snp_subgroup_members"].groupby("subgroup")
    for (number, members), colour, marker in zip(groups, theme.COLOURS, "os", strict=False):
        axes.scatter(
            members["first"],
            members["second"],
            12,
            colour,
            marker=marker,
            alpha=0.4,
            label=f"Subgroup {number}",
        )
    axes.legend()
    return figure
