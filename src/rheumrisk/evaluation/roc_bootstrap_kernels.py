"""Compiled loops for the bootstrap of ROC curves. The innermost ones run over the replicates."""

import math

import numpy as np
from numba import njit
from scipy.special import ndtr

from rheumrisk.arrays import Floats, Integers
from rheumrisk.evaluation.roc_kernels import auc_of_binormal_line, least_squares

# Where a probit line is evaluated, as distances from its point nearest to the origin.
_ALONG = np.sinh(np.linspace(-3, 3, 301))
# Interpolating in this table of the normal distribution function is right to 2e-7.
_REACH, _STEPS_A_UNIT = 8, 400
_NORMAL = ndtr(np.arange(-_REACH * _STEPS_A_UNIT, _REACH * _STEPS_A_UNIT + 2) / _STEPS_A_UNIT)
# The rows of the sums from which a line is fitted. `_LEVELS` counts the distinct sensitivities.
_POINTS, _X, _Y, _XX, _XY, _LEVELS, _LAST_LEVEL = range(7)


@njit(cache=True, nogil=True)
def times_drawn(draws: Integers) -> Integers:
    """How often each position is in each row. Over 255 times has a chance below 1e-500."""
    tally = np.zeros(draws.shape, np.uint8)
    for row in range(len(draws)):
        for position in draws[row]:
            tally[row, position] += 1
    return tally


@njit(cache=True, nogil=True)
def resampled_curves(
    control_ends: Integers,
    case_ends: Integers,
    control_tally: Integers,
    case_tally: Integers,
    control_probits: Floats,
    case_probits: Floats,
) -> Floats:
    """Empirical AUC, smoothed AUC, intercept and slope, a row for each replicate.

    The ends are the running counts of the sample itself. A tally has a row for each of the sorted
    controls or cases, and in each replicate's column how often that person was drawn.
    """
    (control_count, replicates), case_count = control_tally.shape, len(case_tally)
    controls, cases = np.zeros(replicates, np.uint32), np.zeros(replicates, np.uint32)
    controls_before, people_before = np.zeros_like(controls), np.zeros_like(controls)
    twice_pairs, sums = np.zeros(replicates, np.int64), np.zeros((7, replicates))
    # Between two cases the curve is level, so its points need only be counted and their y summed.
    run_points, run_y = np.zeros_like(controls), np.zeros(replicates)
    # A point on the edge of the unit square, or at a score that was not drawn, looks up this zero.
    probits, lookup = control_probits.copy(), np.zeros_like(controls)
    probits[0], all_controls = 0, np.uint32(control_count)
    control = case = 0
    for point in range(len(case_ends)):
        if case < case_ends[point]:
            _end_run(run_points, run_y, cases, case_probits, sums)
            for each in range(replicates):
                controls_before[each] = controls[each]
        while control < control_ends[point]:
            drawn = control_tally[control]
            for each in range(replicates):
                controls[each] += drawn[each]
            control += 1
        while case < case_ends[point]:
            drawn = case_tally[case]
            for each in range(replicates):
                cases[each] += drawn[each]
                twice_pairs[each] += np.int64(
                    drawn[each] * (controls_before[each] + controls[each])
                )
            case += 1
        for each in range(replicates):
            below, people = controls[each], np.uint32(controls[each] + cases[each])
            is_new = (people != people_before[each]) & (below != all_controls)
            lookup[each], people_before[each] = below if is_new else np.uint32(0), people
        for each in range(replicates):
            run_points[each] += np.uint32(lookup[each] != np.uint32(0))
        for each in range(replicates):
            run_y[each] += probits[lookup[each]]
    found = np.full((replicates, 4), np.nan)
    for each in range(replicates):
        found[each, 0] = twice_pairs[each] / (2.0 * control_count * case_count)
        if sums[_LEVELS, each] > 1:
            own = sums[:, each]
            intercept, slope = least_squares(own[_POINTS], own[_X], own[_Y], own[_XX], own[_XY])
            found[each, 1] = auc_of_binormal_line(intercept, slope)
            found[each, 2], found[each, 3] = intercept, slope
    return found


@njit(cache=True, nogil=True)
def _end_run(
    points: Integers, sum_y: Floats, cases: Integers, case_probits: Floats, sums: Floats
) -> None:
    """Add each replicate's level run of points to its sums, unless it lies on an edge."""
    for each in range(len(points)):
        if points[each] and 0 < cases[each] < len(case_probits) - 1:
            x = -case_probits[cases[each]]
            sums[_POINTS, each] += points[each]
            sums[_X, each] += points[each] * x
            sums[_Y, each] += sum_y[each]
            sums[_XX, each] += points[each] * x * x
            sums[_XY, each] += x * sum_y[each]
            sums[_LEVELS, each] += cases[each] != sums[_LAST_LEVEL, each]
            sums[_LAST_LEVEL, each] = cases[each]
        points[each], sum_y[each] = 0, 0


@njit(cache=True, nogil=True, error_model="numpy")
def radii_of_lines(intercepts: Floats, slopes: Floats, cosines: Floats, sines: Floats) -> Floats:
    """Where each ray, in order of rising angle, meets each binormal curve. No line gives NaN."""
    radii = np.full((len(slopes), len(sines)), np.nan)
    x, y = np.empty(len(_ALONG)), np.empty(len(_ALONG))
    for line in range(len(slopes)):
        a, b = intercepts[line], slopes[line]
        if not math.isfinite(a + b):
            continue
        unit = 1 / math.sqrt(1 + b * b)
        for point in range(len(_ALONG)):
            probit = (_ALONG[point] - a * b * unit) * unit
            x[point], y[point] = _normal(a + b * probit), _normal(probit)
        past = 0
        for ray in range(len(sines)):
            while past < len(x) and y[past] * cosines[ray] < x[past] * sines[ray]:
                past += 1
            if 0 < past < len(x):
                dx, dy = x[past] - x[past - 1], y[past] - y[past - 1]
                across = cosines[ray] * dy - sines[ray] * dx
                radii[line, ray] = (x[past] * dy - y[past] * dx) / across
            else:
                end = min(past, len(x) - 1)
                radii[line, ray] = math.hypot(x[end], y[end])
    return radii


@njit(cache=True, nogil=True)
def _normal(z: float) -> float:
    position = (min(max(z, -_REACH), _REACH) + _REACH) * _STEPS_A_UNIT
    below = int(position)
    return float(_NORMAL[below] + (position - below) * (_NORMAL[below + 1] - _NORMAL[below]))
