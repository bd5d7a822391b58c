"""The search and what it found: the counterpart of the paper's Figure 4."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rheumrisk.report import theme
from rheumrisk.report.results import MODEL_LABELS, Results


def search(results: Results) -> Figure:
    figure = theme.canvas(3.4)
    progress, curves = theme.panels(figure, 2, 2)
    history = results["history"]
    for name, colour, style in zip(
        ("best", "median", "mean"), theme.COLOURS, ["-", "--", ":"], strict=False
    ):
        progress.plot(
            history.generation, history[name], style, color=colour, label=name.capitalize()
        )
    progress.set(xlabel="Generation", ylabel="Smoothed AUC on the validation rows")
    progress.legend(loc="lower right")
    theme.title(progress, "A", "The search")

    for sample, colour, name in (
        ("test", theme.GREEN, "Test"),
        ("validation", theme.BLUE, "Validation (chosen on)"),
    ):
        _roc(curves, results, "famd_ga", sample, colour, name)
    curves.legend(loc="lower right", title="Smoothed AUC")
    theme.title(curves, "B", "The selected model")
    return figure


def roc(results: Results) -> Figure:
    models = results.rows("performance", sample="test").model
    figure = theme.canvas(0.4 + 2.35 * -(-len(models) // 3))
    for axes, model in zip(theme.panels(figure, len(models), 3), models, strict=True):
        _roc(axes, results, model, "test", theme.GREEN, "Smoothed AUC")
        axes.legend(loc="lower right", handlelength=1)
        axes.set_title(MODEL_LABELS[model].split(" (")[0], size=8)
    return figure


def _roc(axes: Axes, results: Results, model: str, sample: str, colour: str, name: str) -> None:
    curve = results.rows("roc", model=model, sample=sample)
    area = results.rows("performance", model=model, sample=sample).binormal_auc.item()

    def points(radius: pd.Series) -> np.ndarray:
        return np.array([1 - radius * np.cos(curve.angle), radius * np.sin(curve.angle)])

    band = np.hstack([points(curve.radius_low), points(curve.radius_high)[:, ::-1]])
    axes.fill(*band, color=colour, alpha=0.2, linewidth=0)
    label = f"{name}: {area:.3f}" if np.isfinite(area) else f"{name}: not defined"
    axes.plot(*points(curve.radius), color=colour, label=label)
    axes.plot(*points(curve.empirical_radius), color=colour, linewidth=0.5)
    axes.plot([0, 1], [0, 1], **theme.GUIDE)
    axes.set(xlabel="False-positive rate", ylabel="True-positive rate", aspect=1)
    axes.set(xlim=(0, 1), ylim=(0, 1.005))
