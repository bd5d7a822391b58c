"""What a reviewer asks of the recommended model (TRIPOD+AI), from its held-out predictions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.evaluation import measures
from rheumrisk.evaluation.survey import Design
from rheumrisk.models.logistic import risk_from
from rheumrisk.variables import Description, Subgroup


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


def validate(
    eligible: pd.DataFrame, everyone: pd.Series, cohort: pd.Series, about: Description
) -> dict[str, pd.DataFrame]:
    """The tables, given log odds by id from the fits to `everyone` and to the study's `cohort`."""
    overall, subgroups, curves = [], [], []
    for whole in designs(eligible):
        samples = _populations(whole, everyone, cohort)
        overall += [
            each.keys | measures.measure(*each.data) | _adjusted(each, about) for each in samples
        ]
        main = samples[0]
        curves.append(measures.calibration_curve(*main.data).assign(**main.keys))
        for subgroup in about.subgroups:
            levels = subgroup_levels(main.people, subgroup)
            for level in levels.cat.remove_unused_categories().cat.categories:
                part = main.subset(levels == level, variable=subgroup.variable.label, level=level)
                subgroups.append(part.keys | measures.measure(*part.data))
        if main.keys["sample"] == "cross_validation" and not main.keys["weighted"]:
            decisions = _decisions(main)
    columns = None if subgroups else [*overall[0], "variable", "level"]
    return {
        "validation": pd.DataFrame(overall),
        "subgroups": pd.DataFrame(subgroups, columns=columns),
        "calibration": pd.concat(curves),
        "decisions": decisions,
    }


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


def _populations(whole: Sample, everyone: pd.Series, cohort: pd.Series) -> list[Sample]:
    """Everyone first; then with the uncertain as controls, and the cohort, if they are other people."""

    def population(name: str, log_odds: pd.Series, exclusions: list[str]) -> Sample:
        people = whole.people.assign(log_odds=whole.people.id.map(log_odds))
        return Sample(whole.keys, people, whole.design).subset(
            people.exclusion.isin(exclusions), population=name
        )

    found = [population("everyone", everyone, ["", "controls"])]
    if whole.people.exclusion.eq("uncertain").any():
        found.append(population("uncertain_as_controls", everyone, ["", "controls", "uncertain"]))
    if whole.people.exclusion.eq("controls").any():
        found.append(population("cohort", cohort, [""]))
    return found


def _adjusted(sample: Sample, about: Description) -> dict[str, float]:
    if not about.adjusted_for:
        return measures.UNDEFINED.columns("adjusted_auc")
    levels = [subgroup_levels(sample.people, each) for each in about.adjusted_for]
    strata = sample.people.groupby(levels, dropna=False).ngroup().to_numpy()
    return measures.adjusted_area(*sample.data, strata).columns("adjusted_auc")


def _decisions(sample: Sample) -> pd.DataFrame:
    _, case, log_odds = sample.data
    risk = risk_from(log_odds)
    highest = float(np.clip(np.quantile(risk, 0.99), min(0.9, 2 * case.mean()), 0.9))
    return measures.decision_curve(case, risk, np.linspace(0, highest, 61)[1:])
