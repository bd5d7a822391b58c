"""Interaction terms as a transformer."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from rheumrisk.arrays import Floats
from rheumrisk.estimators.inputs import as_frame
from rheumrisk.features.encoding import encode, first_order_columns, infer_variables
from rheumrisk.features.terms import list_terms, multiply, term_name


class InteractionTerms(TransformerMixin, BaseEstimator):
    """The columns and their uncentred products up to `order`, named like `age:bmi`.

    Text and categorical columns become dummies against their commonest level. No 0/1 column is
    squared, and no two dummies of one factor are multiplied. `among` limits what is multiplied.
    """

    def __init__(self, order: int = 3, among: Sequence[str] | None = None) -> None:
        self.order = order
        self.among = among

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.order not in (1, 2, 3):
            raise ValueError(f"order must be 1, 2 or 3, not {self.order!r}")
        frame = as_frame(self, X, fitting=True)
        if unknown := [name for name in self.among or [] if name not in frame]:
            raise ValueError(f"among names '{unknown[0]}', which is not a column of X")
        self.variables_ = infer_variables(frame)
        self.terms_ = list_terms(first_order_columns(self.variables_), self.order, self.among)
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        x = encode(as_frame(self, X, fitting=False), first_order_columns(self.variables_))
        return multiply(x, self.terms_)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        names = zip(self.variables_, _check_feature_names_in(self, input_features), strict=True)
        columns = first_order_columns(
            [each.model_copy(update={"name": name}) for each, name in names]
        )
        return np.array([term_name(term, columns) for term in self.terms_], dtype=object)
