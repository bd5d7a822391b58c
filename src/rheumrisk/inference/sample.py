"""The rows that an effect is estimated on, with their design and their imputations."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans
from rheumrisk.estimation.linear_predictor import sampling_offset
from rheumrisk.estimation.priors import centred_prior
from rheumrisk.estimation.regression import Regression, Summary
from rheumrisk.estimation.survey import Design
from rheumrisk.features.terms import Term
from rheumrisk.inference.imputation.datasets import Datasets, Imputation, impute
from rheumrisk.inference.imputation.matrices import Columns, Matrices
from rheumrisk.inference.pooling import PooledFit
from rheumrisk.outcomes.interface import Outcome
from rheumrisk.outcomes.time_to_event import TimeToEvent
from rheumrisk.outcomes.types import outcome_of
from rheumrisk.variables import Variable

MATRICES_KEPT = 2


@dataclass(frozen=True)
class AnalysisSample:
    """Some `rows` of a whole survey or table, which stay a domain of its design.

    Build one with `of`, which imputes any missing predictors, and estimate with `fit`.
    """

    everyone: pd.DataFrame
    rows: Booleans
    datasets: Datasets
    # The stretch of follow-up that counts, if not all of it does.
    period: tuple[float, float] | None = None
    _matrices: dict[Columns, Matrices] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def of(
        cls,
        everyone: pd.DataFrame,
        rows: pd.Series,
        variables: Sequence[Variable],
        imputation: Imputation,
        products: Sequence[Term] = (),
    ) -> Self:
        """`products` are the interactions and powers that will be estimated."""
        chosen = rows.to_numpy(dtype=bool)
        return cls(everyone, chosen, impute(everyone[chosen], variables, imputation, products))

    @property
    def people(self) -> pd.DataFrame:
        """The rows as observed, with their missing values."""
        return self.datasets.people

    @cached_property
    def outcome(self) -> Outcome:
        # From everyone, so that all samples of one study have their coefficients on one scale.
        outcome = outcome_of(self.everyone)[self.rows]
        if self.period and isinstance(outcome, TimeToEvent):
            return outcome.during(*self.period)
        return outcome

    def during(self, period: tuple[float, float]) -> Self:
        """The same people and imputations, with only the events and time at risk of one period."""
        return replace(self, period=period)

    @property
    def has_weights(self) -> bool:
        return "weight" in self.everyone

    @property
    def is_imputed(self) -> bool:
        return bool(self.datasets.imputed)

    def complete_cases(self) -> Self:
        """The same sample without the people who have anything imputed."""
        rows = self.rows & self.everyone[list(self.datasets.imputed)].notna().all(axis=1).to_numpy()
        return replace(self, rows=rows, datasets=Datasets(self.everyone[rows]), _matrices={})

    def design(self, weighted: bool) -> Design | None:
        """The rows' part of the whole design; None for unweighted, independent people."""
        if not (weighted and self.has_weights) and "cluster" not in self.everyone:
            return None
        return self.weighted_design if weighted else Design.of(self.everyone, False)[self.rows]

    @cached_property
    def weighted_design(self) -> Design:
        """The same with any weights, and never None."""
        return Design.of(self.everyone, weighted=True)[self.rows]

    def counted(self, weighted: bool) -> Outcome:
        """The outcomes of those who have a say in a fit."""
        if weighted and self.has_weights:
            return self.outcome[self.people.weight.to_numpy() > 0]
        return self.outcome

    def matrices(self, columns: Columns) -> Matrices:
        """Those of the last few `columns` are remembered."""
        found = self._matrices.pop(columns, None) or Matrices.of(self.datasets, columns)
        self._matrices[columns] = found
        if len(self._matrices) > MATRICES_KEPT:
            del self._matrices[next(iter(self._matrices))]
        return found

    def fit(
        self,
        columns: Columns,
        prior_scale: float,
        weighted: bool,
        with_offset: bool = False,
        summary: Summary | None = None,
    ) -> PooledFit:
        """The regression on standardised `columns`, pooled. The intercept is coefficient 0.

        `with_offset` takes out what a case-control sample's matching has added to the log odds.
        A `summary` of each data set's fit is pooled in place of its coefficients.
        """
        offset = sampling_offset(self.people) if with_offset else 0.0
        design, counted, found, start = self.design(weighted), self.counted(weighted), [], None
        for x in self.matrices(columns):
            width = x.shape[1]
            if not counted.effective_size:
                return PooledFit(np.full((1, width), np.nan), np.full((1, width, width), np.nan), 1)
            prior = centred_prior(width - 1, prior_scale)
            regression = Regression.fit(x, self.outcome, prior, design, offset, start)
            found.append(summary(regression) if summary else regression.estimates([*range(width)]))
            start = regression.mode.coefficients
        coefficients, covariances = map(np.array, zip(*found, strict=True))
        return PooledFit(coefficients, covariances, regression.df)
