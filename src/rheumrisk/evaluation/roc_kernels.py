"""Compiled loops for ROC curves. A curve is given by running counts over its distinct scores."""

import math

import numpy as np
from numba import njit
from scipy.special import ndtri

from rheumrisk.arrays import Booleans, Floats, Integers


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


@njit(cache=True, nogil=True, error_model="numpy")
def untied_running_counts(controls: Floats, cases: Floats, below: Integers) -> int:
    """`running_counts` for scores that have no ties, in which only the cases need be sorted.

    A grid over the cases' range finds each control's place among them in about one step.
    """
    one, bins = np.uint32(1), 8 * len(cases)
    low, scale = cases[0], np.float32(bins / max(cases[-1] - cases[0], 1e-30))
    cases_before = np.zeros(bins + 2, np.uint32)
    for score in cases:
        cases_before[np.uint32(min((score - low) * scale, bins)) + one] += one
    cases_before = np.cumsum(cases_before).astype(np.uint32)
    bounded, between = np.append(cases, np.float32(np.inf)), np.zeros(len(cases) + 1, np.uint32)
    for score in controls:
        place = cases_before[np.uint32(min(max((score - low) * scale, 0), bins))]
        place += bounded[place] < score
        while bounded[place] < score:
            place += one
        between[place] += one
    points = np.uint64(0)
    below[1, : len(controls) + len(cases)] = 0
    for count in between[:-1]:
        points += count
        below[1, points] = 1
        points += one
    passed = 0
    for point in range(len(controls) + len(cases)):
        passed += below[1, point]
        below[0, point], below[1, point] = point + 1 - passed, passed
    return len(controls) + len(cases)


@njit(cache=True, nogil=True)
def empirical_area(controls: Integers, cases: Integers) -> float:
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
    points = end - first
    slope = (sum_xy - sum_x * sum_y / points) / (sum_xx - sum_x * sum_x / points)
    return (sum_y - slope * sum_x) / points, slope


@njit(cache=True, nogil=True)
def binormal_area(intercept: float, slope: float) -> float:
    return 0.5 * math.erfc(-intercept / math.sqrt(2 * (1 + slope * slope)))


@njit(cache=True, nogil=True)
def search_scores(
    scores: Floats, tied: Booleans, control_probits: Floats, case_probits: Floats
) -> Floats:
    """The smoothed AUC of each row, or the empirical one where there is no line.

    A row holds the controls' scores, sorted if it may have ties, and then the cases', sorted.
    """
    areas = np.empty(len(scores))
    below = np.empty((2, scores.shape[1]), dtype=np.int32)
    controls = len(control_probits) - 1
    end = controls + len(case_probits) - 1
    for row in range(len(scores)):
        classes = scores[row, :controls], scores[row, controls:end]
        points = (
            running_counts(*classes, below) if tied[row] else untied_running_counts(*classes, below)
        )
        counts = below[0, :points], below[1, :points]
        intercept, slope = binormal_line(*counts, control_probits, case_probits)
        areas[row] = empirical_area(*counts) if np.isnan(slope) else binormal_area(intercept, slope)
    return areas


@njit(cache=True, nogil=True)
def resampled_curves(
    control_ranks: Integers,
    case_ranks: Integers,
    control_draws: Integers,
    case_draws: Integers,
    control_probits: Floats,
    case_probits: Floats,
) -> Floats:
    """Empirical AUC, smoothed AUC, intercept and slope for each row of drawn positions."""
    distinct = max(control_ranks.max(), case_ranks.max()) + 1
    tally = np.empty((2, distinct), dtype=np.int32)
    below = np.empty((2, distinct + 1), dtype=np.int32)
    found = np.empty((len(case_draws), 4))
    for row in range(len(case_draws)):
        tally[:] = 0
        for position in control_draws[row]:
            tally[0, control_ranks[position]] += 1
        for position in case_draws[row]:
            tally[1, case_ranks[position]] += 1
        points = controls = cases = 0
        for rank in range(distinct):
            controls += tally[0, rank]
            cases += tally[1, rank]
            below[0, np.uint32(points)], below[1, np.uint32(points)] = controls, cases
            points += (tally[0, rank] | tally[1, rank]) != 0
        counts = below[0, :points], below[1, :points]
        intercept, slope = binormal_line(*counts, control_probits, case_probits)
        found[row] = empirical_area(*counts), binormal_area(intercept, slope), intercept, slope
    return found
