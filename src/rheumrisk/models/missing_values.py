"""How much a person's log odds could change if their blank answers were known.

The predictors' first-order columns are taken as jointly normal, once skewed ones are rescaled. Given
a person's answers, the blank ones are then normal too, and the model's log odds are averaged over them
by second-order divided differences (Nørgaard, Poulsen and Ravn, Automatica 2000). The calculator
repeats these steps.
"""

from collections.abc import Callable, Sequence

import numpy as np

from rheumrisk.arrays import Floats
from rheumrisk.features.encoding import Column
from rheumrisk.features.joint_normal import JointNormal


class MissingValueModel(JointNormal):
    """The predictors' distribution, and the variance of the log odds among the training rows."""

    log_odds_variance: float


def average_over_blanks(
    model: MissingValueModel,
    columns: Sequence[Column],
    x: Floats,
    error: Floats,
    log_odds: Callable[[Floats], Floats],
) -> tuple[Floats, Floats, Floats]:
    """The columns with the blanks estimated, a shift from their log odds to the mean, and a variance.

    `error` is the variance of each value in `x`: 0 if known, and infinite if blank. A row with a
    blank in a withheld variable keeps the value that it came with, and has no variance.
    """
    withheld = np.array([column.variable.name in model.withheld for column in columns])
    x, given, shift, variance = x.copy(), x, np.zeros(len(x)), np.zeros(len(x))
    for rows, blanks, estimates, covariance in model.estimates(columns, given, error):
        x[rows[:, None], blanks], root = estimates, np.linalg.cholesky(covariance)
        shift[rows], variance[rows] = _divided_differences(
            lambda normal: log_odds(model.from_normal(normal)),
            model.to_normal(x[rows]),
            blanks,
            root,
        )
    return x, shift, np.where(error[:, withheld].any(axis=1), np.nan, variance)


def _divided_differences(
    log_odds: Callable[[Floats], Floats], x: Floats, blanks: np.ndarray, root: Floats
) -> tuple[Floats, Floats]:
    """The log odds' mean, less their value at `x`, and their variance."""
    rows, count = blanks.shape
    steps = np.zeros((rows, count, x.shape[1]))
    np.put_along_axis(steps, blanks[:, None, :], np.sqrt(3) * root.transpose(0, 2, 1), axis=2)
    above, below = (
        log_odds((x[:, None, :] + sign * steps).reshape(rows * count, -1)).reshape(rows, count)
        for sign in (1, -1)
    )
    slope, curve = above - below, above + below - 2 * log_odds(x)[:, None]
    return curve.sum(axis=1) / 6, (slope**2 / 12 + curve**2 / 18).sum(axis=1)
