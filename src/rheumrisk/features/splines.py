"""Natural cubic splines in Harrell's restricted form, which is linear beyond the outer knots."""

from collections.abc import Sequence

import numpy as np

from rheumrisk.arrays import Floats

KNOT_QUANTILES = (0.05, 0.275, 0.5, 0.725, 0.95)
# A rescaled number has no long tails, so its outer knots can lie further out.
WIDE_QUANTILES = (0.02, 0.2, 0.5, 0.8, 0.98)


def choose_knots(values: Floats, quantiles: Sequence[float] = KNOT_QUANTILES) -> list[float]:
    """Knots at Harrell's quantiles. Fewer than three distinct ones leave the column linear."""
    knots = np.unique(np.quantile(values, quantiles, method="inverted_cdf"))
    if len(knots) < 3:
        # One value holds most of the rows, so place the knots among the distinct values.
        knots = np.unique(np.quantile(np.unique(values), (0, 0.4, 0.8), method="inverted_cdf"))
    return knots.tolist() if len(knots) >= 3 else []


def curvature(values: Floats, knots: Sequence[float]) -> Floats:
    """The `len(knots) - 2` columns that, beside the values themselves, span the spline."""
    position = np.asarray(knots)
    beyond = np.maximum(values[:, None] - position, 0) / (position[-1] - position[0])
    cubes = beyond * beyond * beyond
    share = (position[-1] - position[:-2]) / (position[-1] - position[-2])
    return cubes[:, :-2] - share * cubes[:, -2:-1] + (share - 1) * cubes[:, -1:]
