"""Published models' calibration and net benefit in this study."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rheumrisk.presentation import curves, theme
from rheumrisk.presentation.horizons import by_horizon, distinct, is_skipped
from rheumrisk.presentation.results import ReportData

VERSIONS = {False: ("As published", theme.BLUE, "o"), True: ("Recalibrated", theme.ORANGE, "s")}


def published_calibration(results: ReportData) -> Figure:
    figure, panels = _panels(results)
    has_smooth = "published_smooth_calibration" in results
    for axes, versions in panels:
        for keys in versions:
            label, colour, marker = VERSIONS[keys["recalibrated"]]
            groups, line = results.rows("published_calibration", **keys), "" if has_smooth else "-"
            curves.draw_calibration(axes, groups, colour, marker=marker, ls=line, label=label)
            if has_smooth:
                smooth = results.rows("published_smooth_calibration", **keys)
                curves.draw_smooth_calibration(axes, smooth, colour)
        if versions[-1]["recalibrated"] and axes.get_legend_handles_labels()[0]:
            axes.legend(loc="upper left")
    return figure


def published_decisions(results: ReportData) -> Figure:
    figure, panels = _panels(results)
    for axes, versions in panels:
        found = []
        for keys in versions:
            label, colour, _ = VERSIONS[keys["recalibrated"]]
            curve = results.rows("published_decisions", model="published", **keys)
            found.append((label, colour, curve))
        own = results.rows("published_decisions", model="recommended", **versions[0])
        curves.draw_decisions(axes, [*found, ("This study's model", theme.GREEN, own)])
    return figure


def _panels(results: ReportData) -> tuple[Figure, list[tuple[Axes, list[dict[str, Any]]]]]:
    """A panel for each model, horizon and sample, with the keys of the versions that it can show."""
    table, about = results["published"], results.description
    wanted = distinct(table, "file", "horizon", "sample")
    titles = [
        (f"{keys['file']}: " if table.file.nunique() > 1 else "")
        + keys["sample"].capitalize()
        + by_horizon(keys, about)
        for keys in wanted
    ]
    figure, panels = curves.lettered_panels(titles)
    drawn = []
    for axes, keys in zip(panels, wanted, strict=True):
        rows = [row for _, row in results.rows("published", **keys).iterrows()]
        if shown := [row for row in rows if not is_skipped(row)]:
            drawn.append((axes, [keys | {"recalibrated": row.recalibrated} for row in shown]))
        else:
            theme.nothing_to_show(axes, f"Skipped, since {rows[-1].skipped}.")
    return figure, drawn
