"""A scale for a number on which skew and outliers do no harm. It is chosen without the outcome."""

from collections.abc import Sequence
from itertools import product
from statistics import NormalDist

import numpy as np

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.records import Record

# This share of the values at each end, and at least this many, count as the most extreme of the rest.
TAIL, FEWEST_IN_TAIL = 0.003, 3
# A wild value is this many times the range of the middle 90% beyond that range.
WILD = 10
# The widths to try, in multiples of the values' spread. The first leaves them all but unchanged.
WIDTHS = (64, 2, 1, 1 / 2, 1 / 4, 1 / 8, 1 / 32)
# A narrower width must bring the values this much nearer to normal, as a correlation of quantiles.
LEAST_GAIN = 0.002
_PROBABILITIES = (np.arange(200) + 0.5) / 200


class Rescaling(Record):
    """`asinh((x - origin) / width)` of a first-order column, once it is held from `low` to `high`.

    That is a line near the origin and a logarithm far from it (Johnson, Biometrika 1949).
    """

    column: int
    low: float
    high: float
    origin: float
    width: float

    def __call__(self, values: Floats) -> Floats:
        return np.arcsinh((np.clip(values, self.low, self.high) - self.origin) / self.width)

    def fits(self, knots: Sequence[float]) -> bool:
        """Whether it rises, and keeps a spline's knots apart."""
        within = all(self.low <= knot <= self.high for knot in knots)
        return self.width > 0 and self.low < self.high and within


def is_wild(values: Floats) -> Booleans:
    """Whether each value is so far from the rest that it may be a code, such as 9999."""
    low, high = np.nanquantile(values, [0.05, 0.95])
    reach = WILD * (high - low) or np.inf
    return np.asarray((values < low - reach) | (values > high + reach))


def choose_rescaling(column: int, values: Floats) -> Rescaling | None:
    """The one that makes the values most nearly normal, or none if almost all of them are equal."""
    ordered = np.sort(values)
    tail = min(max(int(TAIL * len(values)), FEWEST_IN_TAIL), len(values) // 20)
    tame = ordered[~is_wild(ordered)]
    low, high = max(ordered[tail], tame[0]), min(ordered[-1 - tail], tame[-1])
    if low == high:
        return None
    quantiles = np.quantile(ordered, _PROBABILITIES, method="inverted_cdf").clip(low, high)
    spread = (quantiles[-20] - quantiles[19] or high - low) / 2
    best, nearest, normal = None, -np.inf, list(map(NormalDist().inv_cdf, _PROBABILITIES))
    for multiple, origin in product(WIDTHS, (low, quantiles[100], high)):
        # A power of two is nobody's own value.
        width = float(np.exp2(np.round(np.log2(spread * multiple))))
        tried = Rescaling(column=column, low=low, high=high, origin=origin, width=width)
        if (fit := np.corrcoef(tried(quantiles), normal)[0, 1]) > nearest + LEAST_GAIN:
            best, nearest = tried, fit
    return best
