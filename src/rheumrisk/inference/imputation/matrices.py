"""A model's columns in every imputed data set, kept as the first set's and the cells that differ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats, Integers
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.inference.imputation.datasets import Datasets

type Columns = Callable[[pd.DataFrame], Floats]


@dataclass(frozen=True)
class Matrices:
    """Making the columns takes longer than a fit, and several fits share them."""

    first: Floats
    changes: Sequence[tuple[Integers, Floats]]

    @classmethod
    def of(cls, datasets: Datasets, columns: Columns) -> Self:
        """With an intercept before the `columns`."""
        each_set = (with_intercept(columns(people)) for people in datasets)
        first, changes = next(each_set), []
        for x in each_set:
            cells = np.flatnonzero(x != first)
            changes.append((cells, x.take(cells)))
        return cls(first, changes)

    def __iter__(self) -> Iterator[Floats]:
        yield self.first
        for cells, values in self.changes:
            x = self.first.copy(order="K")
            x.put(cells, values)
            yield x
