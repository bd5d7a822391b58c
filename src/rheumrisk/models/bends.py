"""Changes of variable that make a posterior's skewed directions normal.

Whitening at the mode is not enough for a rare level. With a case or two its coefficient is skewed,
and with none the likelihood is a wall on one side and flat on the other, where a sampler needs
hundreds of short steps. Such a coordinate is sampled on the scale of its own normal scores. The
samplers allow for the change, so a poor one costs time and cannot bias a result.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtr

from rheumrisk.arrays import Floats, Integers, row_blocks
from rheumrisk.estimation.newton import Mode
from rheumrisk.models.log_posterior import LogDensity

SPACING = 0.25
NORMAL_SCORES = np.arange(-4, 4 + SPACING, SPACING)
# A direction is skewed if, this many SDs from the mode, the density is that of a normal
# distribution at a distance that is further or nearer by this ratio. About 15 cases give that.
_PROBE, _SKEWED = 3, 1.15
# A direction is integrated out to where the log density has fallen by this much.
_DEEPEST = 16
_DISTANCES = 2.0 ** np.arange(-14, 8)
_POINTS_A_SIDE = 64


@dataclass(frozen=True)
class Bends:
    """The skewed `columns` of the mode's root, and for each its quantiles at `NORMAL_SCORES`."""

    columns: Integers = field(default_factory=lambda: np.empty(0, int))
    quantiles: Floats = field(default_factory=lambda: np.empty((0, len(NORMAL_SCORES))))

    def apply(self, z: Floats) -> tuple[Floats, Floats]:
        """The whitened coordinates of points along the last axis, and the log Jacobian there.

        Each bend is the quadratic B-spline of its quantiles, and a line beyond them. It rises
        everywhere, with a continuous slope. `regression.stan` repeats this.
        """
        place = (z[..., self.columns] - NORMAL_SCORES[0]) / SPACING
        knot = place.round().clip(1, len(NORMAL_SCORES) - 2).astype(int)
        within = (place - knot).clip(-0.5, 0.5)
        before, at, after = (
            self.quantiles[np.arange(len(self.columns)), knot + side] for side in (-1, 0, 1)
        )
        below, above = (at - before) * (0.5 - within), (after - at) * (0.5 + within)
        whitened = z.copy()
        whitened[..., self.columns] = (
            at
            + (above * (0.5 + within) - below * (0.5 - within)) / 2
            + (below + above) * (place - knot - within)
        )
        return whitened, np.log(below + above).sum(axis=-1)


NO_BENDS = Bends()


def find_bends(design_matrix: Floats, log_posterior: LogDensity, mode: Mode) -> Bends:
    """From the density along each whitened direction through the mode."""
    centre, directions = mode.coefficients, mode.root.T
    peak = log_posterior(centre[None])

    def fall(steps: Floats) -> Floats:
        return peak - log_posterior(centre + steps)

    own = _with_rows_of_their_own(design_matrix, mode.root)
    falls = np.array([fall(side * _PROBE * directions[own]) for side in (-1, 1)])
    ratios = np.sqrt(2 * falls.clip(min=0)) / _PROBE
    columns = own[((ratios > _SKEWED) | (ratios < 1 / _SKEWED)).any(axis=0)]
    quantiles = np.empty((len(columns), len(NORMAL_SCORES)))
    for row, direction in enumerate(directions[columns]):
        sides = []
        for side in (-1, 1):
            inside = int((fall(np.outer(side * _DISTANCES, direction)) < _DEEPEST).sum())
            end = side * _DISTANCES[min(inside, len(_DISTANCES) - 1)]
            sides.append(np.linspace(0, end, _POINTS_A_SIDE + 1))
        points = np.append(sides[0][:0:-1], sides[1])
        quantiles[row] = _quantiles(points, -fall(np.outer(points, direction)))
    return Bends(columns, quantiles)


def _with_rows_of_their_own(design_matrix: Floats, root: Floats) -> Integers:
    """The directions, past the intercept's, that hold most of some row's posterior variance.

    Only then does a wall stay where it is as the other coordinates move. With more columns than
    the data can fix, every wall is shared, and a bend would make the posterior harder to sample.
    """
    found = np.zeros(len(root) - 1, dtype=bool)
    for block in row_blocks(design_matrix):
        variances = (block @ root[:, 1:]) ** 2
        found |= (2 * variances > variances.sum(axis=1, keepdims=True)).any(axis=0)
    return np.flatnonzero(found) + 1


def _quantiles(points: Floats, log_density: Floats) -> Floats:
    """At `NORMAL_SCORES`, of a density whose log is a straight line between the points."""
    fine = np.interp(np.arange(0, len(points) - 1, 1 / 32), np.arange(len(points)), points)
    mass = np.exp(np.interp((fine[1:] + fine[:-1]) / 2, points, log_density)) * np.diff(fine)
    return np.interp(ndtr(NORMAL_SCORES), np.append(0, np.cumsum(mass)) / mass.sum(), fine)
