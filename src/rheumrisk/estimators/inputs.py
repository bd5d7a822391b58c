"""Checking an estimator's input, which may be a frame with factors in it."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, column_or_1d, validate_data

from rheumrisk.arrays import Booleans


def as_frame(estimator: Any, X: Any, fitting: bool) -> pd.DataFrame:
    """X as a frame whose columns have the names seen in fitting, or x0, x1 and so on."""
    if isinstance(X, pd.DataFrame) and not all(map(pd.api.types.is_numeric_dtype, X.dtypes)):
        values = validate_data(estimator, X, reset=fitting, skip_check_array=True)
        if values.isna().any(axis=None):
            raise ValueError(
                f"Input X contains NaN, in '{values.columns[values.isna().any()][0]}'."
            )
    else:
        fewest = 2 if fitting else 1
        values = validate_data(estimator, X, reset=fitting, dtype=float, ensure_min_samples=fewest)
    unnamed = [f"x{index}" for index in range(estimator.n_features_in_)]
    names = getattr(estimator, "feature_names_in_", unnamed)
    return pd.DataFrame(values, copy=False).set_axis(names, axis=1)


def two_classes(X: Any, y: Any) -> tuple[np.ndarray, Booleans]:
    """The two labels in order, and which rows have the second."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    y = column_or_1d(y, warn=True)
    check_consistent_length(X, y)
    check_classification_targets(y)
    classes = np.unique(y)
    if len(classes) == 1:
        raise ValueError(f"y has one class only ({classes[0]}); it needs cases and controls.")
    if len(classes) > 2:
        raise ValueError(f"Only binary classification is supported. y has {len(classes)} classes.")
    return classes, y == classes[1]


def as_seed(random_state: Any) -> int:
    return int(check_random_state(random_state).randint(2**31 - 1))
