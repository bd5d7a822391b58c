"""Array types, and the checks that the public functions share."""

from collections.abc import Iterable, Iterator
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


def row_blocks(x: Floats, rows: int = 4096) -> Iterator[Floats]:
    """Views of a few rows at a time, so that what is made from them stays small."""
    return (x[start : start + rows] for start in range(0, max(len(x), 1), rows))


def moments(blocks: Iterable[Floats], covariance: bool) -> tuple[Floats, Floats]:
    """The columns' means, and their covariance or just their variances, from blocks of rows.

    Measuring from the first row keeps a large mean from cancelling, and a constant's variance zero.
    """
    rows, total, squares = 0, np.zeros(1), np.zeros(1)
    for block in blocks:
        if not rows:
            origin = block[0].copy()
        shifted = block - origin
        rows += len(block)
        total = total + shifted.sum(axis=0)
        squares = squares + (shifted.T @ shifted if covariance else np.square(shifted).sum(axis=0))
    mean = total / rows
    return origin + mean, squares / rows - (np.outer(mean, mean) if covariance else mean**2)


def centre_and_scale(blocks: Iterable[Floats]) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation. A constant column becomes exactly zero."""
    centre, variance = moments(blocks, covariance=False)
    return centre, np.sqrt(np.where(variance > 0, variance, 1))
