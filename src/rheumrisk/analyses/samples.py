"""The groups of people that results are given for, each with its sampling design."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.evaluation.survey import Design
from rheumrisk.variables import Subgroup

# Each population, by the kinds of exclusion that it lets in.
POPULATIONS = {
    "outcome_known": ["", "controls", "predictor"],
    "everyone": ["", "controls"],
    "uncertain_as_controls": ["", "controls", "uncertain"],
    "cohort": [""],
}


@dataclass(frozen=True)
class Sample:
    """Rows with a `log_odds` column, their design, and the keys that name them in a table."""

    keys: dict[str, object]
    people: pd.DataFrame
    design: Design

    @property
    def data(self) -> tuple[Design, Booleans, Floats]:
        case = self.people.case.fillna(0).to_numpy(dtype=bool)
        return self.design, case, self.people.log_odds.to_numpy()

    def subset(self, rows: pd.Series, **keys: object) -> "Sample":
        return Sample(self.keys | keys, self.people[rows], self.design[rows.to_numpy()])


def designs(eligible: pd.DataFrame) -> Iterator[Sample]:
    """The study's own rows and the external ones, unweighted and, if there are weights, weighted."""
    for external, people in eligible.groupby("external"):
        for weighted in (False, True) if "weight" in people else (False,):
            keys: dict[str, object] = {
                "sample": "external" if external else "cross_validation",
                "weighted": weighted,
            }
            yield Sample(keys, people, Design.of(people, weighted))


def subgroup_levels(people: pd.DataFrame, subgroup: Subgroup) -> pd.Series:
    """Each row's level, in words."""
    variable, cuts = subgroup.variable, subgroup.cuts
    values = people[variable.name]
    if variable.kind == "number":
        inner = [f"{low:g} to under {high:g}" for low, high in pairwise(cuts)]
        labels = [f"Under {cuts[0]:g}", *inner, f"{cuts[-1]:g} and over"]
        return pd.cut(values, [-np.inf, *cuts, np.inf], right=False, labels=labels)
    names: Mapping[Any, str] = variable.levels or variable.options or {0: "No", 1: "Yes"}
    return values.map(names).astype(pd.CategoricalDtype(dict.fromkeys(names.values())))
