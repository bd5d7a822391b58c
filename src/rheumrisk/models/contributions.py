"""What raises and lowers each person's risk. The calculator repeats these steps."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.features.basis import Basis
from rheumrisk.models.saved import SavedModel

# A contribution that changes the odds by less than about 1% is not worth naming.
LEAST_EFFECT = 0.01


def contributions(
    model: SavedModel, people: pd.DataFrame, not_measured: Collection[str] = ()
) -> pd.DataFrame:
    """By label: the log odds ratio, or log hazard ratio, of each answer against the typical one.

    The person's other answers stay as they are, so an interaction counts for both of its predictors.
    A blank answer has none, nor has a matched variable. An indicator has one for those who are known
    to lack its predictors.
    """
    basis, mean = model.basis, np.array(model.mean[1:])
    if {variable.name for variable in basis.variables} - set(basis.fill):
        raise StudyError(
            "explain: a contribution is measured against a typical answer, and this model file has "
            "none. Leave that option out."
        )
    x, blank = basis.encode(people), basis.predictors(people).isna()
    owner, typical = np.array([e.variable.name for e in basis.columns]), basis.typical
    own = basis.transform_encoded(x) @ mean
    labels = [variable.label or variable.name for variable in basis.variables]
    # The matching, and not the disease, set a matched variable's coefficient.
    blank[blank.columns.intersection(model.relative_to or [])] = True
    effects = [
        (own - basis.transform_encoded(np.where(owner == name, typical, x)) @ mean) * ~blank[name]
        for name in blank
    ]
    for group, share, row in zip(
        basis.indicators, basis.gaps(people, not_measured).T, indicator_rows(basis), strict=True
    ):
        labels.append(f"Not measured: {indicator_label(basis, group)}")
        effects.append(share * (row @ mean))
    return pd.DataFrame(np.column_stack(effects), people.index, labels)


def largest_contributions(effects: pd.DataFrame, count: int) -> pd.DataFrame:
    """The columns `contribution_1`, `contribution_1_ratio` and so on, the largest first."""
    values = effects.to_numpy()
    order = np.argsort(-np.abs(values), axis=1, kind="stable")[:, :count]
    largest, labels = np.take_along_axis(values, order, 1), effects.columns.to_numpy()[order]
    found = pd.DataFrame(index=effects.index)
    for number, (label, effect) in enumerate(zip(labels.T, largest.T, strict=True), start=1):
        matters = np.abs(effect) > LEAST_EFFECT
        found[f"contribution_{number}"] = pd.Series(label, found.index, "str").where(matters)
        found[f"contribution_{number}_ratio"] = np.where(matters, np.exp(effect), np.nan)
    return found


def indicator_rows(basis: Basis) -> Floats:
    """For each indicator, what the lack of all its predictors adds to a person's columns."""
    x = np.tile(basis.typical, (len(basis.indicators), 1))
    return basis.transform_encoded(x, np.eye(len(x))) - basis.transform_encoded(x)


def indicator_label(basis: Basis, group: list[str]) -> str:
    labels = {variable.name: variable.label or variable.name for variable in basis.variables}
    return ", ".join(labels[name] for name in group)
