"""Array types, and the checks that the public functions share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.floating[Any]]
type Integers = NDArray[np.integer[Any]]
type Booleans = NDArray[np.bool_]


def as_outcome(y: ArrayLike, name: str = "y") -> Booleans:
    """A vector of 0 and 1 that holds both, as booleans."""
    values = np.asarray(y)
    if values.ndim != 1 or not np.isin(values, (0, 1)).all():
        raise ValueError(f"{name} must be a vector of 0 and 1, with no missing values")
    cases = values.astype(bool)
    if cases.all() or not cases.any():
        raise ValueError(f"{name} has one class only: it needs both cases (1) and controls (0)")
    return cases


def as_finite(x: ArrayLike, rows: int, ndim: int, name: str) -> Floats:
    """A float64 vector or matrix with a row for each outcome."""
    values = np.asarray(x, dtype=np.float64)
    if values.ndim != ndim or len(values) != rows:
        raise ValueError(f"{name} has shape {values.shape}; it needs {ndim} axes and {rows} rows")
    if not np.isfinite(values).all():
        raise ValueError(f"{name} has missing or infinite values")
    return values


def centre_and_scale(x: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation. A constant column becomes exactly zero."""
    constant = np.ptp(x, axis=0) == 0
    return np.where(constant, x[0], x.mean(axis=0)), np.where(constant, 1.0, x.std(axis=0))
