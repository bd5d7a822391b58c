"""A predictor's answers in a few bands, which can be ticked on paper."""

from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats, Integers
from rheumrisk.formulas.quantiles import regrouped
from rheumrisk.records import Record
from rheumrisk.variables import Variable

# A number is cut once between each two of these quantiles.
QUANTILES = (0.02, 0.08, 0.2, 0.35, 0.5, 0.65, 0.8, 0.92, 0.98)
# No band, and neither end of a risk table, rests on fewer people, whatever the small-cell rule.
FEWEST_PEOPLE = 5


class Bands(Record):
    """A band for each of a factor's `levels`, or from each of a number's `cuts` up to the next.

    One more band, the last, is for an answer that is not known or not listed.
    """

    variable: Variable
    levels: list[str] = []
    cuts: list[float] = []

    @classmethod
    def learn(cls, variable: Variable, train: pd.DataFrame, smallest_cell: int) -> Self:
        values = regrouped(train, [variable])[variable.name].dropna()
        if variable.kind == "factor":
            counts = values.value_counts()
            common = [level for level in variable.levels if counts.get(level, 0) >= smallest_cell]
            return cls(variable=variable, levels=common)
        if variable.kind == "binary":
            return cls(variable=variable, cuts=[1])
        return cls(variable=variable, cuts=_cuts(values.astype(float), variable, smallest_cell))

    @property
    def unknown(self) -> int:
        """The last band's number."""
        return len(self.levels) or len(self.cuts) + 1

    def of(self, people: pd.DataFrame) -> Integers:
        values = regrouped(people, [self.variable])[self.variable.name]
        if self.variable.kind == "factor":
            places = pd.Index(self.levels).get_indexer(pd.Index(values.astype(object)))
            return np.where(places < 0, self.unknown, places)
        places = np.digitize(values.to_numpy(float, na_value=np.nan), self.cuts)
        return np.where(values.isna(), self.unknown, places)


def roundest(low: float, high: float) -> float:
    """The roundest number above `low` and up to `high`. Of equally round ones, the middle one."""
    if low < 0 <= high:
        return 0.0
    step, five = 10.0 ** np.ceil(np.log10(max(abs(low), abs(high)))), False
    # The slack keeps 0.3 a multiple of 0.1.
    while (first := np.floor(low / step + 1e-9) + 1) > (last := np.floor(high / step + 1e-9)):
        step, five = step / (5 if five else 2), not five
    return float(f"{np.ceil((first + last) / 2) * step:.12g}")


def _cuts(values: pd.Series, variable: Variable, smallest_cell: int) -> list[float]:
    ordered = np.sort(values.to_numpy())
    if variable.options and not variable.items:
        wanted = sorted(map(float, variable.options))[1:]
    else:
        wanted = [roundest(low, high) for low, high in pairwise(_edges(ordered))]
        if variable.whole or variable.items:
            wanted = np.ceil(wanted).tolist()
    fewest, cuts, start = max(smallest_cell, FEWEST_PEOPLE), [], 0
    for cut in sorted(wanted):
        below = int(np.searchsorted(ordered, cut))
        if min(below - start, len(ordered) - below) >= fewest:
            cuts.append(cut)
            start = below
    return cuts


def _edges(ordered: Floats) -> Floats:
    """Values between each two of which a cut should lie."""
    distinct, counts = np.unique(ordered, return_counts=True)
    if len(distinct) <= len(QUANTILES):
        return distinct
    if counts.max() < len(ordered) / 2:
        return np.unique(np.quantile(ordered, QUANTILES, method="inverted_cdf"))
    # One value, such as no cigarettes, holds most people. It gets a band, and the others share the rest.
    commonest = counts.argmax()
    others = np.quantile(ordered[ordered != distinct[commonest]], QUANTILES[2::2], method="lower")
    return np.union1d(others, distinct[max(commonest - 1, 0) : commonest + 2])
