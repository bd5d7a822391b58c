"""What an interaction means: the risk, or the hazard ratio, along one part at settings of the others."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.features.encoding import Column
from rheumrisk.models.marginal_effects import MOST_ROWS, grid_of, risk_curve
from rheumrisk.outcomes.types import outcome_type

type DesignMatrix = Callable[[pd.DataFrame], Floats]


def curve_measure(cohort: pd.DataFrame) -> str:
    """With follow-up a risk would need a horizon, and the posterior holds no baseline hazard."""
    effect = outcome_type(cohort).effect
    return effect if effect == "hazard_ratio" else "risk"


def curve_rows(
    parts: list[Column], cohort: pd.DataFrame, design_matrix: DesignMatrix, draws: Floats
) -> list[tuple[object, ...]]:
    """A curve along the first part, at a low and a high setting of each of the others."""
    along, *others = parts
    variable = along.variable
    axis = f"{variable.label} ({variable.unit})" if variable.unit else variable.label
    if along.binary:
        steps = [(place, *setting) for place, setting in enumerate(_two_settings(along, cohort))]
    else:
        steps = [(value, value, "") for value in grid_of(cohort[variable.name], 13)]
    rows: list[tuple[object, ...]] = []
    reference = None
    for line in product(*(_two_settings(column, cohort) for column in others)):
        fixed = {
            column.variable.name: value for column, (value, _) in zip(others, line, strict=True)
        }
        words = ", ".join(label for _, label in line)
        settings = [fixed | {variable.name: value} for _, value, _ in steps]
        reference = reference or settings[(len(settings) - 1) // 2]
        if curve_measure(cohort) == "risk":
            curve = risk_curve(design_matrix, draws, cohort, settings)
        else:
            curve = _hazard_ratios(design_matrix, draws, cohort, [reference, *settings])
        rows += [
            (axis, place, tick, words, *values)
            for (place, _, tick), values in zip(steps, curve, strict=True)
        ]
    return rows


def _hazard_ratios(
    design_matrix: DesignMatrix,
    draws: Floats,
    cohort: pd.DataFrame,
    settings: Sequence[Mapping[str, object]],
) -> list[tuple[float, ...]]:
    """Each setting against the first, averaged on the log scale over the other predictors."""
    people = cohort[:: -(-len(cohort) // MOST_ROWS)]
    means = np.array([design_matrix(people.assign(**each)).mean(axis=0) for each in settings])
    ratios = np.exp((means[1:] - means[0]) @ draws[:, 1:].T)
    return list(map(tuple, np.quantile(ratios, [0.5, 0.025, 0.975], axis=1).T))


def _two_settings(column: Column, cohort: pd.DataFrame) -> list[tuple[object, str]]:
    variable = column.variable
    if column.level is not None:
        return [
            (level, variable.levels[level]) for level in (next(iter(variable.levels)), column.level)
        ]
    if column.binary:
        return [(0, f"{variable.label}: no"), (1, f"{variable.label}: yes")]
    return [
        (value, f"{variable.label} {value:.3g}")
        for value in cohort[variable.name].quantile([0.1, 0.9])
    ]
