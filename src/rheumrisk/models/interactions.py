"""Tests of products over flexible main effects and their own lower-order terms."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.evaluation.coefficients import fit_coefficients
from rheumrisk.evaluation.estimate import UNDEFINED, Estimate
from rheumrisk.evaluation.survey import Design
from rheumrisk.features.basis import Basis
from rheumrisk.features.encoding import Column
from rheumrisk.features.terms import Term, multiply
from rheumrisk.models.logistic import centred_prior, fit_mode, with_intercept

# Cases, and controls, needed in each combination of a product's yes-or-no parts.
FEWEST_IN_A_CELL = 10
# So vague that it changes no test, but it keeps a separated fit finite.
PRIOR_SCALE = 10.0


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
    """Fits each product, with its lower-order terms, on top of a spline basis.

    With a `survey`, the fits are weighted and their errors design-based. Otherwise they are Wald's.
    """

    def __init__(self, basis: Basis, people: pd.DataFrame, survey: Design | None = None) -> None:
        self._y: Booleans = people.case.to_numpy(dtype=bool)
        self._x = centred_columns(basis, people)
        self._binary = [column.binary for column in basis.columns]
        self._survey = survey
        main = with_intercept(basis.transform(people))
        self._width = main.shape[1]
        # Room for a product and its lower terms, so that the main effects are never copied.
        self._design = np.asfortranarray(np.pad(main, ((0, 0), (0, 4))))
        weight = 1.0 if survey is None else survey.weight / survey.weight.mean()
        self._main = fit_mode(main, self._y, centred_prior(self._width - 1, PRIOR_SCALE), weight)

    def fewest_in_a_cell(self, term: Term) -> int:
        parts = [self._x[:, index] > 0 for index in term if self._binary[index]]
        cell = sum(part * 2**place for place, part in enumerate([self._y, *parts]))
        return int(np.bincount(cell, minlength=2 ** (len(parts) + 1)).min())

    def test(self, term: Term) -> Estimate:
        """The product's log odds ratio; NaN if it has too few cases to test."""
        if self.fewest_in_a_cell(term) < FEWEST_IN_A_CELL:
            return UNDEFINED
        added = [*lower_terms(term), term]
        design = self._design[:, : self._width + len(added)]
        design[:, self._width :] = multiply(self._x, added)
        prior = centred_prior(design.shape[1] - 1, PRIOR_SCALE)
        start = np.pad(self._main.coefficients, (0, len(added)))
        return fit_coefficients(design, self._y, prior, self._survey, start)(-1)
