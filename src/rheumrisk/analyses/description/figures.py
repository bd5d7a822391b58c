"""Who was studied: the counterparts of the paper's Figures 2 and 3."""

from math import ceil
from textwrap import fill, wrap
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from rheumrisk.analyses.description.layout import cohort_events, group_names
from rheumrisk.estimation.multiplicity import FALSE_DISCOVERY_RATE
from rheumrisk.presentation import theme
from rheumrisk.presentation.formats import count, interval
from rheumrisk.presentation.results import SAMPLE_LABELS, ReportData

MOST_PANELS, MOST_BARS, MOST_INCHES = 48, 60, 40
FLOW_CHARACTERS = 66
_ARROW = {"arrowstyle": "-|>", "color": theme.GREY, "linewidth": 0.9, "shrinkA": 0, "shrinkB": 0}


def flow(results: ReportData) -> Figure:
    steps = results["flow"]
    lines = _exclusion_lines(steps[steps.excluded != 0], results.description.smallest_cell)
    listed = 0.135 * len(lines) + 0.42
    height = listed + (2.4 if results.split else 1.3)
    figure = theme.canvas(height + 0.1)
    axes = figure.add_subplot(xlim=(0, 1), ylim=(height, 0))
    axes.set_axis_off()

    def box(x: float, y: float, text: str, colour: str = "#E6F1F8", **style: Any) -> None:
        frame = {"boxstyle": "round,pad=0.6", "facecolor": colour, "edgecolor": theme.GREY}
        style.setdefault("ha", "center")
        axes.text(x, y, text, bbox=frame, va="center", **style)

    def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
        axes.annotate("", end, start, arrowprops=_ARROW, zorder=0)

    def counts(sample: str) -> str:
        if "outcome_mean" in results:
            return f"{count(results.cohort_size)} people"
        if sample == "all" and results.description.follow_up:
            people, cases = results.cohort_size, cohort_events(results)
        elif sample == "all":
            whole = results.rows("prevalence", population="cohort", weighted=False).iloc[0]
            people, cases, controls = results.cohort_size, whole.cases, whole.n - whole.cases
        else:
            groups = results.rows("characteristics", sample=sample).groupby("group")
            cases, controls = groups.n.first()
            people = cases + controls
        if results.description.follow_up:
            return f"{count(people)} people\n{count(cases)} with the event"
        return f"{count(people)} people\n{count(cases)} cases, {count(controls)} controls"

    source = fill(results.description.source, 36)
    box(0.22, 0.3, f"From {source}\n{count(steps.remaining.iloc[0])} people")
    middle, cohort = 0.55 + listed / 2, listed + 0.85
    arrow((0.22, 0.4), (0.22, cohort - 0.27))
    arrow((0.22, middle), (0.405, middle))
    box(0.42, middle, "\n".join(lines), "#F5F5F5", ha="left", family="monospace", size=7)
    box(0.22, cohort, f"Cohort: {counts('all')}")
    if not results.split:
        return figure
    for x, split in zip((0.22, 0.52, 0.82), ("train", "validation", "test"), strict=True):
        axes.plot([0.22, 0.22, x], [cohort, cohort + 0.45, cohort + 0.45], color=theme.GREY, lw=0.9)
        arrow((x, cohort + 0.45), (x, cohort + 0.83))
        box(x, cohort + 1.1, f"{SAMPLE_LABELS[split]}: {counts(split)}")
    return figure


def _exclusion_lines(lost: pd.DataFrame, smallest_cell: int) -> list[str]:
    """The total, then each step that excludes somebody, wrapped to the width of the box."""
    if lost.empty:
        return ["Nobody was excluded"]
    total = lost.excluded.sum(skipna=False)
    sizes = [f"<{smallest_cell}" if pd.isna(size) else count(size) for size in lost.excluded]
    heading = "Excluded" if pd.isna(total) else f"{count(total)} excluded"
    lines, width = [heading + (", in this order:" if len(lost) > 1 else ":")], max(map(len, sizes))
    for step, size in zip(lost.step, sizes, strict=True):
        first, rest = f"  {size:>{width}}  ", " " * (width + 6)
        lines += wrap(step, FLOW_CHARACTERS, initial_indent=first, subsequent_indent=rest)
    return lines


def predictors(results: ReportData) -> Figure:
    table, names = _drawn(results), group_names(results.description)
    kinds = [kind for kind in ("binary", "factor") if (table.kind == kind).any()]
    numbers = table[table.kind == "number"].term.unique()
    bars = max((table[table.kind == kind].term.nunique() for kind in kinds), default=0)
    heights = [0.9 + 0.24 * bars if kinds else 0.01, 0.3 + 1.6 * ceil(len(numbers) / 6)]
    figure = theme.canvas(sum(heights) + 0.3)
    grid = figure.add_gridspec(2, height_ratios=heights)
    top, bottom = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
    letters = iter("ABC")
    for axes, kind in zip(theme.panels(top, len(kinds), 2), kinds, strict=True):
        _shares(axes, table[table.kind == kind])
        theme.title(
            axes, next(letters), "Yes-or-no predictors" if kind == "binary" else "Categories"
        )
    if len(numbers):
        bottom.suptitle(f"{next(letters)}  Numbers", x=0.01, ha="left", weight="bold", size=9)
    for axes, term in zip(theme.panels(bottom, len(numbers), 6), numbers, strict=True):
        _boxes(axes, table[table.term == term], results.description.follow_up is not None)
    keys = [Patch(color=c, label=names[g].capitalize()) for g, c in theme.GROUP_COLOURS.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=2)
    return figure


def undrawn_predictors(results: ReportData) -> list[str]:
    """The labels that the figure of the predictors has no room for."""
    table = results.rows("characteristics", sample="all")
    return list(table.label[~table.term.isin(_drawn(results).term)].unique())


def _drawn(results: ReportData) -> pd.DataFrame:
    table = results.rows("characteristics", sample="all")
    most = table.kind.map({"number": MOST_PANELS}).fillna(MOST_BARS)
    return table[table.groupby(["group", "kind"]).cumcount() < most]


def hazard_ratios(results: ReportData) -> Figure:
    table = results["hazard_ratios"]
    table = table[table.fit == ("weighted" if table.fit.eq("weighted").any() else "plain")]
    figure = theme.canvas(0.9 + min(0.18 * len(table), MOST_INCHES))
    axes = figure.add_subplot()
    if table.hazard_ratio.isna().all():
        theme.nothing_to_show(axes, "There are too few events to show a hazard ratio.")
        return figure
    compared = table.comparison.str.replace(r"^yes vs no$| on the scale.*", "", regex=True)
    joiners = compared.str.match("vs |$").map({True: " ", False: ", "})
    positions = theme.name_rows(axes, list((table.label + joiners + compared).str.strip()))
    changes = table.proportional_hazards_q < FALSE_DISCOVERY_RATE
    axes.hlines(positions, table.hazard_ratio_low, table.hazard_ratio_high, theme.BLUE, lw=1)
    faces = ["white" if each else theme.BLUE for each in changes]
    axes.scatter(table.hazard_ratio, positions, 14, faces, edgecolors=theme.BLUE, zorder=3)
    for position, row in zip(positions.tolist(), table.to_dict("records"), strict=True):
        place: dict[str, Any] = {
            "xycoords": ("axes fraction", "data"),
            "textcoords": "offset points",
        }
        text = str(interval(row, "hazard_ratio", 2))
        axes.annotate(text, (1, position), (8, 0), va="center", size=7, **place)
    theme.odds_ratio_axis(axes, "Adjusted hazard ratio, with 95% CI")
    return figure


def _shares(axes: Axes, table: pd.DataFrame) -> None:
    for shift, (group, colour) in zip((-0.19, 0.19), theme.GROUP_COLOURS.items(), strict=True):
        rows = table[table.group == group]
        positions = theme.name_rows(axes, list(rows.label))
        axes.barh(positions + shift, rows["mean"].fillna(0), 0.36, color=colour)
    for position in positions[rows["mean"].isna()]:
        axes.text(0, position, " withheld", va="center", color=theme.GREY, size=7)
    axes.set_xlim(left=0)
    theme.as_percent(axes.xaxis)
    axes.set_xlabel("Share of the group")


def _boxes(axes: Axes, table: pd.DataFrame, followed: bool) -> None:
    for position, row in enumerate(table.itertuples()):
        colour = theme.GROUP_COLOURS[row.group]
        axes.vlines(position, row.p05, row.p95, colour, linewidth=1)
        axes.bar(position, row.p75 - row.p25, 0.6, row.p25, color=colour)
        axes.plot(position, row.median, "o", color="white", markeredgecolor="black", markersize=3.5)
    axes.use_sticky_edges = False
    axes.set_xlim(-0.5, 1.5)
    axes.set_xticks([0, 1], ["Event", "No event"] if followed else ["Cases", "Controls"], size=6.5)
    axes.set_ylabel(fill(theme.with_unit(table.label.iloc[0], table.unit.iloc[0]), 22), size=7)
