"""Factor analysis of mixed data as a transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from rheumrisk.arrays import Floats, row_blocks
from rheumrisk.estimators.inputs import as_frame
from rheumrisk.features.encoding import encode, first_order_columns, infer_variables
from rheumrisk.features.famd import fit_famd


class FAMD(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Principal axes of numbers and factors together, with FactoMineR's scaling.

    Text and categorical columns are factors. New rows are projected with the training means,
    scales and level shares. By default the components with an eigenvalue above one are kept.

    After fitting, `eigenvalues_` has every axis's eigenvalue, and `components_` a row for each
    kept axis and a column for each name in `columns_`.
    """

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        frame = as_frame(self, X, fitting=True)
        self.variables_ = infer_variables(frame)
        columns = first_order_columns(self.variables_, reference=True)
        indicator = np.array([column.level is not None for column in columns])
        axes = fit_famd(row_blocks(encode(frame, columns)), indicator)
        factors = sum(len(variable.levels) > 1 for variable in self.variables_)
        rank = min(len(frame) - 1, len(axes.eigenvalues) - factors)
        kept = axes.above_one if self.n_components is None else self.n_components
        if not 1 <= kept <= rank:
            raise ValueError(f"n_components must be from 1 to {rank} for these data, not {kept}")
        self.columns_ = [column.name for column in columns]
        self.mean_, self.scale_ = axes.centre, axes.scale
        self.eigenvalues_ = axes.eigenvalues[:rank]
        self.n_components_ = self._n_features_out = kept
        self.components_ = axes.vectors[:, :kept].T
        self.explained_variance_ratio_ = axes.eigenvalues[:kept] / axes.eigenvalues.sum()
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        columns = first_order_columns(self.variables_, reference=True)
        x = encode(as_frame(self, X, fitting=False), columns)
        return (x - self.mean_) @ (self.components_ / self.scale_).T
