"""The predictors' first-order columns as jointly normal, so that some can be estimated from the rest."""

from collections.abc import Iterator, Sequence

import numpy as np

from rheumrisk.arrays import Floats, Integers
from rheumrisk.features.encoding import Column
from rheumrisk.records import Record

# An answer further than this many SDs from the mean says no more about the other answers.
FURTHEST = 4
_POINTS_AT_ONCE = 2**14


class JointNormal(Record):
    """The columns' means, SDs and inverse correlation matrix, from the training rows.

    Nothing is stored about the variables in `withheld`, since too few people have some value.
    """

    mean: list[float]
    sd: list[float]
    precision: list[list[float]]
    withheld: list[str] = []
    # A skewed number's column, origin and width. What is normal is asinh((x - origin) / width).
    skewed: list[tuple[int, float, float]] = []

    def require_columns(self, columns: Sequence[Column]) -> None:
        sizes = {len(self.mean), len(self.sd), len(self.precision), *map(len, self.precision)}
        rising = all(0 <= index < len(columns) and width > 0 for index, _, width in self.skewed)
        if sizes != {len(columns)} or min(self.sd) <= 0 or not rising:
            raise ValueError("its missing_values do not fit its basis")
        if np.linalg.eigvalsh(self.precision).min() <= 0:
            raise ValueError("the precision of its missing_values is not positive definite")

    def to_normal(self, x: Floats) -> Floats:
        return to_normal(x, self.skewed)

    def from_normal(self, normal: Floats) -> Floats:
        x = normal.copy()
        for index, origin, width in self.skewed:
            x[:, index] = origin + width * np.sinh(x[:, index])
        return x

    def estimates(
        self, columns: Sequence[Column], x: Floats, error: Floats
    ) -> Iterator[tuple[Integers, Integers, Floats, Floats]]:
        """For rows with equally many blanks: the rows, their blanks, and those blanks' distribution.

        That is their medians in their own units, and their covariance on the normal scale.
        `error` is the variance of each value in `x`: 0 if known, and infinite if blank. A withheld
        variable is never estimated.
        """
        unsure = (error > 0) & [column.variable.name not in self.withheld for column in columns]
        limits = np.array(
            [(0, 1) if e.binary else e.variable.limits or (-np.inf, np.inf) for e in columns]
        )
        moments, counts = (
            list(map(np.array, (self.mean, self.sd, self.precision))),
            unsure.sum(axis=1),
        )
        normal, error = self.to_normal(x), error.copy()
        for index, origin, width in self.skewed:
            error[:, index] /= width**2 + (x[:, index] - origin) ** 2
        for count in np.unique(counts[counts > 0]):
            alike = np.flatnonzero(counts == count)
            for rows in np.array_split(alike, len(alike) * count // _POINTS_AT_ONCE + 1):
                own, blanks = normal[rows], np.nonzero(unsure[rows])[1].reshape(len(rows), count)
                mean, covariance = _given_the_answers(moments, own, error[rows], blanks)
                np.put_along_axis(own, blanks, mean, axis=1)
                median = np.take_along_axis(self.from_normal(own), blanks, axis=1)
                yield rows, blanks, median.clip(limits[blanks, 0], limits[blanks, 1]), covariance


def to_normal(x: Floats, skewed: Sequence[tuple[int, float, float]]) -> Floats:
    normal = x.copy()
    for index, origin, width in skewed:
        normal[:, index] = np.arcsinh((normal[:, index] - origin) / width)
    return normal


def _given_the_answers(
    moments: list[Floats], x: Floats, error: Floats, blanks: Integers
) -> tuple[Floats, Floats]:
    """The mean of each row's `blanks`, and their covariance."""
    mean, sd, precision = moments
    row = np.arange(len(x))[:, None]
    z = (x - mean) / sd
    # A partly answered scale keeps its own estimate and variance, whatever the other answers are.
    measured = sd[blanks] ** 2 / error[row, blanks]
    empty = measured == 0
    known = np.where(np.isinf(error), 0, z.clip(-FURTHEST, FURTHEST))
    pull = np.where(empty, -(known @ precision)[row, blanks], measured * z[row, blanks])
    among_blanks = precision[blanks[:, :, None], blanks[:, None, :]]
    among_blanks *= empty[:, :, None] & empty[:, None, :]
    covariance = np.linalg.inv(among_blanks + measured[:, :, None] * np.eye(blanks.shape[1]))
    estimate = mean[blanks] + sd[blanks] * np.einsum("nij,nj->ni", covariance, pull)
    return estimate, sd[blanks][:, :, None] * covariance * sd[blanks][:, None, :]
