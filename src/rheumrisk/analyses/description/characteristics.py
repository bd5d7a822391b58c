"""Who is in the cohort: the counterparts of the paper's Tables 1 and 2."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.cohort.populations import own_cohort
from rheumrisk.features.encoding import Column, first_order_columns
from rheumrisk.outcomes.types import by_outcome
from rheumrisk.variables import Variable

QUANTILES = {"p05": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95}


def column_values(people: pd.DataFrame, column: Column) -> pd.Series:
    """A column as numbers, with its gaps left as they are."""
    values = people[column.variable.name]
    if column.level is None:
        return values.astype(float)
    return values.eq(column.level).astype(float).where(values.notna())


def summarise(people: pd.DataFrame, variables: Sequence[Variable]) -> pd.DataFrame:
    """A row a column: its mean and spread among the people who have it. A binary's mean is a share."""
    rows = []
    for column in first_order_columns(variables, reference=True):
        values = column_values(people, column)
        quartiles = values.quantile(list(QUANTILES.values())) * (np.nan if column.binary else 1)
        rows.append(
            {
                **column.described,
                "n": len(people),
                "missing": values.isna().sum(),
                "mean": values.mean(),
                "sd": values.std(),
                **dict(zip(QUANTILES, quartiles, strict=True)),
            }
        )
    return pd.DataFrame(rows)


def characteristics(cohort: pd.DataFrame, variables: Sequence[Variable]) -> pd.DataFrame:
    """Cases beside controls, in the whole cohort (`all`) and in each split."""
    samples = {"all": own_cohort(cohort)} | {
        split: people
        for split in ("train", "validation", "test", "external")
        if len(people := cohort[cohort.split == split])
    }
    parts = {
        (sample, group): summarise(members, variables)
        for sample, people in samples.items()
        for group, members in by_outcome(people).items()
    }
    return pd.concat(parts, names=["sample", "group"]).reset_index(["sample", "group"])
