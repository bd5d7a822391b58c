"""The observed risk over time, overall and by subgroup."""

from math import ceil

import pandas as pd
from matplotlib.figure import Figure

from rheumrisk.presentation import theme
from rheumrisk.presentation.results import ReportData
from rheumrisk.presentation.survival_curves import (
    MOST_CURVES,
    draw_curve,
    draw_incidence,
    height_of,
)

MOST_PANELS = 12


def drawn_subgroups(results: ReportData) -> dict[str, pd.DataFrame]:
    """The curves of each variable that has any to show, and not too many levels to read."""
    curves = results.rows("incidence_curves", sample="study", by="subgroup")
    readable = [
        (str(label), rows)
        for label, rows in curves.groupby("variable", sort=False)
        if rows.level.nunique() <= MOST_CURVES and rows.risk.notna().any()
    ]
    return dict(readable[: MOST_PANELS - 1])


def incidence(results: ReportData) -> Figure:
    about, follow_up = results.description, results.description.follow_up
    assert follow_up
    overall = results.rows("incidence_curves", sample="study", by="overall")
    panels = {"Everyone": overall[overall.cause == "event"], **drawn_subgroups(results)}
    levels = [rows.level.nunique() for rows in panels.values()]
    heights = [
        height_of(max(levels[2 * row : 2 * row + 2])) for row in range(ceil(len(panels) / 2))
    ]
    figure = theme.canvas(sum(heights))
    for place, (axes, title) in enumerate(
        zip(theme.panels(figure, len(panels), 2), panels, strict=True)
    ):
        competing = overall[(overall.cause == "competing") & overall.risk.notna()]
        if not place and len(competing) and panels[title].risk.notna().any():
            style = {"color": theme.GREY, "linestyle": "--", "label": follow_up.competing}
            draw_curve(axes, overall[overall.cause == "competing"], results.withholds, **style)
        draw_incidence(axes, panels[title], follow_up, results.withholds)
        if not place and len(axes.lines) > 1:
            labels = [
                f"Competing: {follow_up.competing}",
                about.outcome[:1].upper() + about.outcome[1:],
            ]
            axes.legend(axes.lines[::-1], labels[::-1], loc="upper left", fontsize=7)
        if len(panels) > 1:
            theme.title(axes, chr(ord("A") + place), title)
    return figure
