"""Factor analysis of mixed data (Pagès 2004), with FactoMineR's scaling."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rheumrisk.arrays import Booleans, Floats


@dataclass(frozen=True)
class Axes:
    """Rows project as `(x - centre) / scale @ vectors`. A constant column loads on no axis."""

    centre: Floats
    scale: Floats
    eigenvalues: Floats
    vectors: Floats
    constant: Booleans

    @property
    def above_one(self) -> int:
        """How many axes Kaiser's rule keeps. The first is always kept."""
        return max(1, int((self.eigenvalues > 1 + 1e-9).sum()))


def fit_famd(blocks: Iterable[Floats], indicator: Booleans | None = None) -> Axes:
    """The principal axes of a matrix that comes in blocks of rows.

    A number is scaled by its standard deviation (divisor n), and a level's `indicator` by the
    root of its share. A 0/1 column scaled as a number has the same inertia, and gives the same
    coordinates, as a factor's two indicators. Each axis's largest loading is made positive.
    """
    centre, covariance = _moments(blocks)
    variance = np.diag(covariance)
    constant = variance <= 0
    if constant.all():
        raise ValueError("every column is constant: there is nothing to project")
    if indicator is not None:
        variance = np.where(indicator, centre, variance)
    scale = np.sqrt(np.where(constant, 1, variance))
    varying = np.ix_(~constant, ~constant)
    eigenvalues, found = np.linalg.eigh((covariance / np.outer(scale, scale))[varying])
    vectors = np.zeros((len(centre), len(eigenvalues)))
    vectors[~constant] = found[:, ::-1]
    # Rounding keeps loadings that are equal in size from being ordered by numerical noise.
    largest = np.abs(vectors).round(9).argmax(axis=0)
    vectors *= np.sign(vectors[largest, np.arange(len(eigenvalues))])
    return Axes(centre, scale, eigenvalues[::-1].clip(min=0), vectors, constant)


def _moments(blocks: Iterable[Floats]) -> tuple[Floats, Floats]:
    """Mean and covariance. Measuring from the first row keeps a large mean from cancelling."""
    rows = 0
    for block in blocks:
        if not rows:
            origin = block[0].copy()
            total, products = np.zeros(len(origin)), np.zeros((len(origin), len(origin)))
        shifted = block - origin
        rows += len(block)
        total += shifted.sum(axis=0)
        products += shifted.T @ shifted
    mean = total / rows
    return origin + mean, products / rows - np.outer(mean, mean)
