"""Tests of products over flexible main effects and their own lower-order terms."""

from collections.abc import Iterator, Sequence
from itertools import batched, combinations

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.priors import centred_prior
from rheumrisk.estimation.regression import Regression
from rheumrisk.features.basis import Basis
from rheumrisk.features.encoding import Column
from rheumrisk.features.terms import Term, multiply
from rheumrisk.inference.pooling import pool
from rheumrisk.inference.sample import AnalysisSample
from rheumrisk.progress import Progress

# Cases, and controls, needed in each combination of a product's yes-or-no parts.
FEWEST_IN_A_CELL = 10
# So vague that it changes no test, but it keeps a separated fit finite.
PRIOR_SCALE = 10.0
# In every imputed data set, at most so many products with so small a p are fitted in full.
MOST_STRONG, STRONG_P = 24, 0.01
_VALUES_AT_ONCE = 2**20


def is_interaction(term: Term) -> bool:
    """Powers of one column are curvature."""
    return len(set(term)) > 1


def lower_terms(term: Term) -> list[Term]:
    return sorted(set(combinations(term, 2))) if len(term) > 2 else []


def unit_of(term: Term, columns: Sequence[Column]) -> str:
    return " × ".join("0 to 1" if columns[index].binary else "SD" for index in term)


def centred_columns(basis: Basis, people: pd.DataFrame) -> Floats:
    """The first-order columns about their means: numbers in SDs, and binaries in their own unit."""
    width = len(basis.columns)
    unit = np.where([column.binary for column in basis.columns], 1, basis.scale[:width])
    return (basis.encode(people) - basis.centre[:width]) / unit


class ProductTests:
    """Fits each product, with its lower-order terms, on top of a spline basis."""

    def __init__(self, basis: Basis, sample: AnalysisSample, weighted: bool) -> None:
        self._basis, self._sample = basis, sample
        self._groups = list(sample.outcome.groups(sample.people).values())
        design = sample.design(weighted)
        self._design = design and design.with_mean_weight_one()
        self._first = sample.datasets.first
        self._x = centred_columns(basis, self._first)
        self._observed = (
            sample.people[[each.variable.name for each in basis.columns]].notna().to_numpy()
        )
        self._binary = [column.binary for column in basis.columns]

    def fewest_in_a_cell(self, term: Term) -> int:
        """Among the people who have all of the product's parts, and some weight."""
        counted = self._observed[:, list(term)].all(axis=1)
        if self._design:
            counted &= self._design.weight > 0
        parts = [self._x[:, index] > 0 for index in term if self._binary[index]]
        cell = sum(
            (part * 2**place for place, part in enumerate(parts)), np.zeros(len(counted), int)
        )
        counts = [
            np.bincount(cell[counted & group], minlength=2 ** len(parts)) for group in self._groups
        ]
        return int(np.min(counts))

    def estimates(self, terms: Sequence[Term]) -> list[Estimate]:
        """Each product's coefficient, pooled over any imputations; NaN if it cannot be tested."""
        testable = [term for term in terms if self.fewest_in_a_cell(term) >= FEWEST_IN_A_CELL]
        if not testable:
            return [UNDEFINED] * len(terms)
        main = self._main_effects(self._first)
        found = dict(zip(testable, self._full_fits(testable, main, self._x), strict=True))
        if self._sample.is_imputed:
            found = self._pooled(found, main.mode.coefficients)
        return [found.get(term, UNDEFINED) for term in terms]

    def _fit(self, x: Floats, start: Floats | None, offset: Floats | float = 0.0) -> Regression:
        prior = centred_prior(x.shape[1] - 1, PRIOR_SCALE)
        return Regression.fit(x, self._sample.outcome, prior, self._design, offset, start)

    def _main_effects(self, people: pd.DataFrame, start: Floats | None = None) -> Regression:
        return self._fit(with_intercept(self._basis.transform(people)), start)

    def _full_fits(self, terms: list[Term], main: Regression, parts: Floats) -> Iterator[Estimate]:
        # Room for a product and its lower terms, so that the main effects are never copied.
        columns, width = np.asfortranarray(np.pad(main.x, ((0, 0), (0, 4)))), main.x.shape[1]
        progress = Progress()
        for done, term in enumerate(terms):
            progress.report("Interactions: %d of %d tests", done, len(terms))
            added = [*lower_terms(term), term]
            x = columns[:, : width + len(added)]
            x[:, width:] = multiply(parts, added)
            yield self._fit(x, np.pad(main.mode.coefficients, (0, len(added)))).coefficient(-1)

    def _pooled(self, first: dict[Term, Estimate], start: Floats) -> dict[Term, Estimate]:
        """Pool over the data sets, given each product's full fit in the first.

        Refitting the main effects for every product and data set would take minutes. A weak product
        hardly moves them, so a fit of it alone tells how its estimate changes between data sets.
        """
        p = pd.Series([estimate.p for estimate in first.values()])
        strong = [
            list(first)[position] for position in p[p < STRONG_P].nsmallest(MOST_STRONG).index
        ]
        weak = [term for term in first if term not in strong]
        by_dataset, progress = [], Progress()
        for done, people in enumerate(self._sample.datasets):
            progress.report("Interactions: %d of %d imputations", done, len(self._sample.datasets))
            fitted = self._main_effects(people, start), centred_columns(self._basis, people)
            by_dataset.append([*self._full_fits(strong, *fitted), *self._quick_fits(weak, *fitted)])
        pooled = {}
        for term, estimates in zip(strong + weak, zip(*by_dataset, strict=True), strict=True):
            shift = first[term].estimate - estimates[0].estimate
            ratio = first[term].standard_error / estimates[0].standard_error
            pooled[term] = pool(
                [
                    Estimate(each.estimate + shift, each.standard_error * ratio, each.df)
                    for each in estimates
                ]
            )
        return pooled

    def _quick_fits(self, terms: list[Term], main: Regression, parts: Floats) -> Iterator[Estimate]:
        """Fit the part of each product that the main effects do not explain, with those as an offset."""
        offset, inverse = main.x @ main.mode.coefficients, main.mode.covariance
        information = main.information
        if not main.likelihood.rows_are_independent:
            # The rows' information then holds an intercept's, which the Hessian lacks.
            gram = (main.x.T * information) @ main.x
            inverse = np.linalg.inv(gram + np.diag(main.prior.precision))
        for some in batched(terms, max(4, _VALUES_AT_ONCE // len(offset))):
            needed = list(
                dict.fromkeys(each for term in some for each in (*lower_terms(term), term))
            )
            products = multiply(parts, needed).T
            products -= (products * information) @ main.x @ inverse @ main.x.T
            for term in some:
                x = products[[needed.index(each) for each in (*lower_terms(term), term)]].T
                yield self._fit(x, np.zeros(x.shape[1]), offset).coefficient(-1)
