"""ROC curves and the areas under them. Higher scores point to a case."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from rheumrisk.arrays import Floats, Integers, as_finite, as_outcome
from rheumrisk.evaluation import roc_kernels as kernels

# Angles of the radial sweep about the corner where specificity and sensitivity are both zero.
SWEEP_ANGLES = np.append(np.arange(0, np.pi / 2, 0.01), np.pi / 2)
_DRAWS_AT_ONCE = 2**18


def auc(y: ArrayLike, score: ArrayLike) -> float:
    """The chance that a case scores above a control, a tie counting a half."""
    return kernels.empirical_area(*_running_counts(y, score))


def binormal_auc(y: ArrayLike, score: ArrayLike) -> float:
    """The area under the binormal curve, as pROC smooths it. NaN if it cannot be smoothed."""
    return kernels.binormal_area(*binormal_line(y, score))


def binormal_line(y: ArrayLike, score: ArrayLike) -> tuple[float, float]:
    """Intercept and slope of probit(specificity) on probit(sensitivity)."""
    controls, cases = _running_counts(y, score)
    tables = kernels.probit_table(controls[-1]), kernels.probit_table(cases[-1])
    return kernels.binormal_line(controls, cases, *tables)


def roc_points(y: ArrayLike, score: ArrayLike) -> tuple[Floats, Floats]:
    """Specificity and sensitivity, from the lowest threshold to the highest."""
    controls, cases = _running_counts(y, score)
    return np.append(0, controls / controls[-1]), np.append(1, 1 - cases / cases[-1])


@dataclass(frozen=True)
class RocBootstrap:
    """A value for each replicate. The smoothed ones are NaN where a replicate has no line."""

    auc: Floats
    binormal_auc: Floats
    intercept: Floats
    slope: Floats

    def band(self, level: float = 0.95) -> Floats:
        """The lower and upper radius at each of `SWEEP_ANGLES` (Macskassy and Provost 2004)."""
        return percentile_interval(sweep_radii(self.intercept, self.slope), level)


def bootstrap_roc(
    y: ArrayLike, score: ArrayLike, replicates: int = 10_000, seed: int = 0
) -> RocBootstrap:
    """Resample cases and controls separately, as pROC does."""
    case = as_outcome(y)
    ranks = np.unique(as_finite(score, len(case), 1, "score"), return_inverse=True)[1]
    groups = [np.sort(ranks[~case]).astype(np.uint32), np.sort(ranks[case]).astype(np.uint32)]
    tables = [kernels.probit_table(len(group)) for group in groups]
    random = np.random.default_rng(seed)
    at_once = max(1, _DRAWS_AT_ONCE // len(case))
    found = []
    for start in range(0, replicates, at_once):
        rows = min(at_once, replicates - start)
        draws = [random.integers(len(g), size=(rows, len(g)), dtype=np.uint32) for g in groups]
        found.append(kernels.resampled_curves(*groups, *draws, *tables))
    return RocBootstrap(*np.vstack(found).T)


def percentile_interval(replicates: Floats, level: float = 0.95) -> Floats:
    """The central interval of the rows that are defined; NaN if under half of them are."""
    defined = replicates[np.isfinite(replicates).reshape(len(replicates), -1).all(axis=1)]
    if 2 * len(defined) < len(replicates):
        return np.full((2, *replicates.shape[1:]), np.nan)
    return np.quantile(defined, [(1 - level) / 2, (1 + level) / 2], axis=0)


def sweep_radii(intercept: ArrayLike, slope: ArrayLike) -> Floats:
    """The distance to each binormal curve at each of `SWEEP_ANGLES`, a row a curve."""
    a, b = np.atleast_1d(intercept)[:, None], np.atleast_1d(slope)[:, None]
    # Walk along each probit line in both directions from its point nearest to the origin.
    along = np.sinh(np.linspace(-3, 3, 301)) / np.sqrt(1 + b**2)
    sensitivity = ndtr(along - a * b / (1 + b**2))
    specificity = ndtr(b * along + a / (1 + b**2))
    angles, radii = np.arctan2(sensitivity, specificity), np.sqrt(sensitivity**2 + specificity**2)
    return np.array([np.interp(SWEEP_ANGLES, *curve) for curve in zip(angles, radii, strict=True)])


def _running_counts(y: ArrayLike, score: ArrayLike) -> tuple[Integers, Integers]:
    case = as_outcome(y)
    values = as_finite(score, len(case), 1, "score")
    below = np.empty((2, len(case)), dtype=np.int32)
    points = kernels.running_counts(np.sort(values[~case]), np.sort(values[case]), below)
    return below[0, :points], below[1, :points]
