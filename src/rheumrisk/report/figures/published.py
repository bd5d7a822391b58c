"""A published model's calibration in this cohort."""

from matplotlib.figure import Figure

from rheumrisk.report import theme
from rheumrisk.report.curves import draw_calibration
from rheumrisk.report.results import Results


def published_calibration(results: Results) -> Figure:
    figure = theme.canvas(3.2, width=3.8)
    draw_calibration(figure.add_subplot(), results["published_calibration"], theme.BLUE, marker="o")
    return figure
