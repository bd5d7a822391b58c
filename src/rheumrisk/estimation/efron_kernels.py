"""The compiled passes over people and events behind Cox's partial likelihood."""

import numpy as np
from numba import njit

from rheumrisk.arrays import Booleans, Floats, Integers


@njit(cache=True)
def risk_set_totals(
    start: Integers, stop: Integers, happened: Booleans, times: int, weight: Floats, x: Floats
) -> tuple[Floats, Floats]:
    """At each time, the weighted totals of `x` among those at risk and among those with the event."""
    columns = x.shape[1]
    at_risk, with_event = np.zeros((times + 1, columns)), np.zeros((times + 1, columns))
    for row in range(len(x)):
        first, last, own = start[row], stop[row], weight[row]
        if first < last:
            for column in range(columns):
                at_risk[last, column] += own * x[row, column]
        if 0 < first < last:
            for column in range(columns):
                at_risk[first, column] -= own * x[row, column]
        if happened[row]:
            for column in range(columns):
                with_event[last, column] += own * x[row, column]
    for time in range(times - 1, 0, -1):
        for column in range(columns):
            at_risk[time, column] += at_risk[time + 1, column]
    return at_risk[1:], with_event[1:]


@njit(cache=True)
def sums_over_ties(
    events: Integers,
    ends: Integers,
    weight: Floats,
    linear: Floats,
    at_risk: Floats,
    with_event: Floats,
) -> tuple[Floats, Floats]:
    """Each event's term of the log likelihood, and seven sums over the events of each time.

    The events of a time stop at its entry in `ends`. With f the share of them that has gone, r what
    then remains of the risk set and w their mean weight, the sums are of w/r and wf/r; of w/r², wf/r²
    and wf²/r²; and, divided by their number, of 1/r and f/r. An event with no weight is in no tie.
    """
    terms, sums, first = np.zeros(len(events)), np.zeros((7, len(ends))), 0
    for time, end in enumerate(ends):
        tied, total, rank = 0, 0.0, 0
        for row in events[first:end]:
            tied, total = tied + (weight[row] > 0), total + weight[row]
        for place in range(first, end):
            row = events[place]
            if weight[row] > 0:
                gone, rank = rank / tied, rank + 1
                # Subtracting late entrants can leave a rounding error larger than the risk set.
                remaining = max(at_risk[time], with_event[time]) - gone * with_event[time]
                terms[place] = weight[row] * linear[row] - total / tied * np.log(remaining)
                share = 1 / (tied * remaining)
                step = total * share
                sums[0, time] += step
                sums[1, time] += step * gone
                sums[2, time] += step / remaining
                sums[3, time] += step / remaining * gone
                sums[4, time] += step / remaining * gone**2
                sums[5, time] += share
                sums[6, time] += share * gone
        first = end
    return terms, sums


@njit(cache=True)
def mean_factors(at_risk: Floats, with_event: Floats, squared: Floats, over_time: Floats) -> Floats:
    """Rows whose outer products add up to those of the risk sets' weighted means.

    `squared` has the three sums over r² at each time. Completing the square leaves one row for a
    time, and a second where events are tied.
    """
    factors, count = np.empty((2 * len(at_risk), at_risk.shape[1])), 0
    for time in range(len(at_risk)):
        first, second, third = squared[0, time], squared[1, time], squared[2, time]
        if first > 0:
            shift, scale = second / first, np.sqrt(over_time[time] * first)
            spread = np.sqrt(over_time[time] * max(third - shift * second, 0))
            for column in range(at_risk.shape[1]):
                own = with_event[time, column]
                factors[count, column] = scale * (at_risk[time, column] - shift * own)
                factors[count + 1, column] = spread * own
            count += 2 if spread > 0 else 1
    return factors[:count]
