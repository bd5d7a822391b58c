"""The workflow's step that draws one analysis's figures."""

from importlib import import_module

from rheumrisk.pipeline.job import JobContext
from rheumrisk.presentation.theme import draw_figure, save_figure
from rheumrisk.report.data import report_data


def draw_figures(
    modules: dict[str, str], simulated: bool, split: bool, context: JobContext
) -> None:
    results = report_data(context.inputs, simulated, split)
    for path in context.outputs:
        if path.suffix == ".png":
            draw = getattr(import_module(modules[path.stem]), path.stem)
            save_figure(draw_figure(draw, results), path)
