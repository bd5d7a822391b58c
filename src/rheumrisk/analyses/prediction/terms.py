"""The saved model term by term: each predictor's curve, each interaction, and each indicator."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.cohort.populations import fitting_rows
from rheumrisk.features.basis import Basis
from rheumrisk.features.encoding import encode
from rheumrisk.features.small_cells import inner_range, shared_value
from rheumrisk.models.contributions import indicator_label, indicator_rows
from rheumrisk.models.saved import NORMAL_975, SavedModel
from rheumrisk.models.small_cells import with_known_levels
from rheumrisk.variables import Description, Variable

POINTS = 25
# A term's importance is measured on at most this many people.
MOST_ROWS = 2000
COLUMNS = [
    "kind", "term", "label", "importance", "unit", "line", "value", "level", "ratio", "ratio_low",
    "ratio_high",
]  # fmt: skip


def model_terms(model: SavedModel, people: pd.DataFrame, about: Description) -> pd.DataFrame:
    """Odds or hazard ratios against the typical answer, in a person who is otherwise typical.

    A term's `importance` is the SD, among the people, of what it adds to their linear predictor.
    Everything comes from the saved model and from rounded quantiles, so the table can be shared.
    """
    basis, mean = model.basis, np.array(model.mean[1:])
    people = with_known_levels(basis.predictors(fitting_rows(people)), basis)[0]
    profiles = _Profiles(model, people, about.smallest_cell)
    sample = people.iloc[:: len(people) // MOST_ROWS + 1]
    x, typical = _encoded(basis, sample), basis.typical
    owner = np.array([column.variable.name for column in basis.columns])
    parts = []
    # The matching, and not the disease, set a matched variable's coefficient.
    for variable in (e for e in basis.variables if e.name not in (model.relative_to or [])):
        alone = basis.transform_encoded(np.where(owner == variable.name, x, typical)) @ mean
        parts.append(
            profiles.along(variable).assign(
                kind="predictor", term=variable.name, label=variable.label, importance=alone.std()
            )
        )
    z = basis.transform_encoded(x)
    for (first, second), columns in _interactions(basis).items():
        parts += [
            profiles.along(profiles.variables[first], {second: value}).assign(
                kind="interaction",
                term=f"{first}:{second}",
                label=f"{profiles.variables[first].label} × {profiles.variables[second].label}",
                importance=(z[:, columns] @ mean[columns]).std(),
                line=words,
            )
            for value, words in profiles.settings(profiles.variables[second])
        ]
    rows, missing = indicator_rows(basis), people.isna()
    for group, row in zip(basis.indicators, rows, strict=True):
        spread = missing[group].mean(axis=1).std() * abs(row @ mean)
        parts.append(
            profiles.ratios(row[None]).assign(
                kind="not_measured",
                term=" ".join(group),
                label=indicator_label(basis, group),
                importance=spread,
            )
        )
    table = pd.concat(parts).reindex(columns=COLUMNS)
    # The exact SD of a yes or no, over its ratio, would count the people who have it.
    table["importance"] = table.importance.round(2)
    return table.sort_values("importance", ascending=False, kind="stable")


def _encoded(basis: Basis, predictors: pd.DataFrame) -> Floats:
    return encode(predictors.fillna(basis.fill), basis.columns)


def _interactions(basis: Basis) -> dict[tuple[str, str], list[int]]:
    """The columns of each pair of predictors. The one that has more values to show comes first."""
    found: dict[tuple[str, str], list[int]] = {}
    columns = basis.columns
    for place, (*pair, _) in enumerate(basis.pairs or [], start=basis.indicator_columns.stop):
        first, second = sorted(
            (columns[basis.sources[int(each)][0]].variable for each in pair),
            key=lambda each: (
                each.kind != "number",
                -len(each.levels),
                basis.variables.index(each),
            ),
        )
        found.setdefault((first.name, second.name), []).append(place)
    return found


class _Profiles:
    """The model's ratios along one predictor at a time."""

    def __init__(self, model: SavedModel, people: pd.DataFrame, smallest: int) -> None:
        self.basis, self.people, self.smallest = model.basis, people, smallest
        self.variables = {variable.name: variable for variable in model.basis.variables}
        self.mean = np.array(model.mean[1:])
        self.covariance = np.array(model.covariance)[1:, 1:]

    def along(self, variable: Variable, others: Mapping[str, Any] = {}) -> pd.DataFrame:
        if variable.kind == "number":
            low, high = self._quantiles(variable, [0.01, 0.99])
            values: Any = np.linspace(low, high, POINTS)
            shown = {"value": values, "unit": variable.unit}
        else:
            values, shown = list(_levels(variable)), {"level": list(_levels(variable).values())}
        typical = self.basis.fill | dict(others)
        people = pd.DataFrame(typical | {variable.name: [typical[variable.name], *values]})
        rows = self.basis.transform_encoded(_encoded(self.basis, people))
        return self.ratios(rows[1:] - rows[0]).assign(**shown)

    def settings(self, variable: Variable) -> list[tuple[Any, str]]:
        """Each level, or a low and a high value, with its words."""
        if variable.kind != "number":
            return [(key, f"{variable.label}: {words}") for key, words in _levels(variable).items()]
        values = self._quantiles(variable, [0.1, 0.9])
        if values[0] == values[1]:
            values = self._quantiles(variable, [0, 1])
        return [(value, f"{variable.label} {value:.4g}") for value in dict.fromkeys(values)]

    def ratios(self, rows: Floats) -> pd.DataFrame:
        variance = np.einsum("ij,ij->i", rows @ self.covariance, rows)
        margins = np.sqrt(variance.clip(min=0))[:, None] * [0, -NORMAL_975, NORMAL_975]
        ratios = np.exp(((rows @ self.mean)[:, None] + margins).clip(-50, 50))
        return pd.DataFrame(ratios, columns=["ratio", "ratio_low", "ratio_high"])

    def _quantiles(self, variable: Variable, probabilities: Sequence[float]) -> list[float]:
        values = self.people[variable.name].astype(float)
        found = values.quantile(list(probabilities), "nearest")
        found = found.clip(*sorted(inner_range(values, self.smallest)))
        return [shared_value(each, values, self.smallest) for each in found]


def _levels(variable: Variable) -> Mapping[Any, str]:
    return variable.levels or {0: "no", 1: "yes"}
