"""Compiled loops for ROC curves. A curve is given by running counts over its distinct scores."""

import math

import numpy as np
from numba import njit
from scipy.special import ndtri

from rheumrisk.arrays import Floats, Integers


def probit_table(count: int) -> Floats:
    """The normal quantile of each of 0/count ... count/count."""
    table: Floats = ndtri(np.arange(count + 1) / count)
    return table


@njit(cache=True, nogil=True)
def running_counts(controls: Floats, cases: Floats, below: Integers) -> int:
    """From sorted scores, fill `below` with the controls and cases at or under each distinct score.

    Returns the number of distinct scores.
    """
    # Unsigned positions spare each access a test for a negative index.
    one, control_count, case_count = np.uint64(1), np.uint64(len(controls)), np.uint64(len(cases))
    points = control = case = np.uint64(0)
    while control < control_count or case < case_count:
        next_case = cases[case] if case < case_count else np.float32(np.inf)
        previous = np.float32(np.nan)
        while control < control_count and controls[control] < next_case:
            if controls[control] == previous:
                points -= one
            previous = controls[control]
            control += one
            below[0, points], below[1, points] = control, case
            points += one
        if case < case_count:
            while control < control_count and controls[control] == next_case:
                control += one
            while case < case_count and cases[case] == next_case:
                case += one
            below[0, points], below[1, points] = control, case
            points += one
    return int(np.int64(points))


@njit(cache=True, nogil=True)
def empirical_auc(controls: Integers, cases: Integers) -> float:
    """The share of case-control pairs that are in the right order, a tie counting a half."""
    twice_pairs = np.int64(controls[0]) * cases[0]
    for point in range(1, len(cases)):
        new_cases = np.int64(cases[point] - cases[point - 1])
        twice_pairs += new_cases * (controls[point] + controls[point - 1])
    return float(twice_pairs / (2.0 * controls[-1] * cases[-1]))


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def binormal_line(
    controls: Integers, cases: Integers, control_probits: Floats, case_probits: Floats
) -> tuple[float, float]:
    """Intercept and slope of probit(specificity) on probit(sensitivity), as pROC fits them.

    Points on the edge of the unit square are left out. Both are NaN if the rest give no line.
    """
    first = max(np.searchsorted(controls, 1), np.searchsorted(cases, 1))
    end = min(np.searchsorted(controls, controls[-1]), np.searchsorted(cases, cases[-1]))
    if end - first < 2 or cases[first] == cases[end - 1]:
        return np.nan, np.nan
    sum_x = sum_y = sum_xx = sum_xy = 0.0
    for point in range(np.uint64(first), np.uint64(end)):
        x, y = -case_probits[np.uint32(cases[point])], control_probits[np.uint32(controls[point])]
        sum_x += x
        sum_y += y
        sum_xx += x * x
        sum_xy += x * y
    return least_squares(end - first, sum_x, sum_y, sum_xx, sum_xy)


# Left unsaid, `fastmath` would be inherited from whichever caller was compiled first, and cached.
@njit(cache=True, nogil=True, fastmath=False)
def least_squares(
    points: int, sum_x: float, sum_y: float, sum_xx: float, sum_xy: float
) -> tuple[float, float]:
    slope = (sum_xy - sum_x * sum_y / points) / (sum_xx - sum_x * sum_x / points)
    return (sum_y - slope * sum_x) / points, slope


@njit(cache=True, nogil=True)
def auc_of_binormal_line(intercept: float, slope: float) -> float:
    return 0.5 * math.erfc(-intercept / math.sqrt(2 * (1 + slope * slope)))
