"""ROC curves and the areas under them. Higher scores point to a case."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np
from numpy.typing import ArrayLike

from rheumrisk.arrays import Floats, Integers, as_finite, as_outcome
from rheumrisk.evaluation import roc_kernels as kernels
from rheumrisk.evaluation.bootstrap import percentile_interval, replicates_at_once, resamples
from rheumrisk.evaluation.roc_bootstrap_kernels import radii_of_lines, resampled_curves, times_drawn

# Angles of the radial sweep about the corner where specificity and sensitivity are both zero.
SWEEP_ANGLES = np.append(np.arange(0, np.pi / 2, 0.01), np.pi / 2)
# The fewest replicates that go through the scores together.
_SIDE_BY_SIDE = 120


def auc(y: ArrayLike, score: ArrayLike) -> float:
    """The area under the empirical ROC curve.

    It is the chance that a case scores above a control, a tie counting a half.

    Parameters
    ----------
    y : array-like of shape (n,)
        1 for a case and 0 for a control.
    score : array-like of shape (n,)
        Any finite numbers; higher ones point to a case.

    Returns
    -------
    float
        From 0 to 1. A score that says nothing gives 0.5.

    References
    ----------
    Hanley and McNeil (1982), Radiology 143:29.

    Examples
    --------
    >>> from rheumrisk.evaluation import auc
    >>> y, score = [0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]
    >>> auc(y, score)
    0.9375
    """
    return kernels.empirical_auc(*_running_counts(y, score))


def binormal_auc(y: ArrayLike, score: ArrayLike) -> float:
    """The area under the binormal ROC curve, as pROC smooths it.

    A line is fitted to the empirical curve with both axes on the probit scale.

    Parameters
    ----------
    y : array-like of shape (n,)
        1 for a case and 0 for a control.
    score : array-like of shape (n,)
        Any finite numbers; higher ones point to a case.

    Returns
    -------
    float
        NaN if the curve has too few points to be smoothed.

    References
    ----------
    Robin et al. (2011), BMC Bioinformatics 12:77 (the pROC package).

    Examples
    --------
    >>> from rheumrisk.evaluation import binormal_auc
    >>> import numpy as np
    >>> y = np.arange(2000) < 1000
    >>> score = np.random.default_rng(0).normal(size=2000) + y  # simulated; the true AUC is 0.76
    >>> round(binormal_auc(y, score), 1)
    0.8
    """
    return kernels.auc_of_binormal_line(*binormal_line(y, score))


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
    """Bootstrap the ROC curve, resampling cases and controls separately as pROC does.

    People must be independent: clusters and sampling weights are not taken into account.

    Parameters
    ----------
    y : array-like of shape (n,)
        1 for a case and 0 for a control.
    score : array-like of shape (n,)
        Any finite numbers; higher ones point to a case.
    replicates : int, default=10000
        How many resamples to draw.
    seed : int, default=0
        The same seed gives the same resamples.

    Returns
    -------
    RocBootstrap
        `auc` and `binormal_auc` have a value for each replicate, as have the binormal line's
        `intercept` and `slope`. `band(level)` gives a confidence band for the smoothed curve.

    References
    ----------
    Robin et al. (2011), BMC Bioinformatics 12:77 (the pROC package).

    Examples
    --------
    >>> from rheumrisk.evaluation import bootstrap_roc
    >>> import numpy as np
    >>> y = np.arange(2000) < 1000
    >>> score = np.random.default_rng(0).normal(size=2000) + y  # simulated; the true AUC is 0.76
    >>> found = bootstrap_roc(y, score, replicates=200)
    >>> np.quantile(found.auc, [0.025, 0.975]).round(1)
    array([0.7, 0.8])
    """
    return bootstrap_rocs([(y, score)], replicates, seed)[0]


def bootstrap_rocs(
    scored: Sequence[tuple[ArrayLike, ArrayLike]], replicates: int, seed: int
) -> list[RocBootstrap]:
    """`bootstrap_roc` for each `y` and `score` of the same people, with the resampling done once.

    What is drawn is a position among the sorted controls or cases, so the replicates are not paired.
    """
    curves = [tuple(map(np.ascontiguousarray, _running_counts(*each))) for each in scored]
    sizes = [int(counts[-1]) for counts in curves[0]]
    if any([counts[-1] for counts in curve] != sizes for curve in curves):
        raise ValueError("every score must have the same numbers of cases and controls")
    tables = list(map(kernels.probit_table, sizes))
    found = [
        [resampled_curves(*curve, *tallies, *tables) for curve in curves]
        for tallies in _tallies(sizes, replicates, seed)
    ]
    return [RocBootstrap(*np.vstack(parts).T) for parts in zip(*found, strict=True)]


def sweep_radii(intercept: ArrayLike, slope: ArrayLike) -> Floats:
    """The distance to each binormal curve at each of `SWEEP_ANGLES`, a row a curve."""
    lines = (np.array(each, dtype=float, ndmin=1) for each in (intercept, slope))
    return radii_of_lines(*lines, np.cos(SWEEP_ANGLES), np.sin(SWEEP_ANGLES))


def _tallies(sizes: list[int], replicates: int, seed: int) -> Iterator[list[Integers]]:
    """For each group, how often each position is drawn: a column for each of many replicates."""
    blocks = (list(map(times_drawn, draws)) for draws in resamples(sizes, replicates, seed))
    for batch in batched(blocks, math.ceil(_SIDE_BY_SIDE / replicates_at_once(sizes))):
        yield [np.ascontiguousarray(np.vstack(group).T) for group in zip(*batch, strict=True)]


def _running_counts(y: ArrayLike, score: ArrayLike) -> tuple[Integers, Integers]:
    case = as_outcome(y)
    values = as_finite(score, len(case), 1, "score")
    below = np.empty((2, len(case)), dtype=np.int32)
    points = kernels.running_counts(np.sort(values[~case]), np.sort(values[case]), below)
    return below[0, :points], below[1, :points]
