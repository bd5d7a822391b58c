"""Whether a hazard ratio stays the same over follow-up, and the periods to give it by if not."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.linalg import block_diag

from rheumrisk.arrays import Floats
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.efron import PartialLikelihood
from rheumrisk.estimation.regression import Regression
from rheumrisk.variables import FollowUpDescription

# With so many events follow-up is cut in three, and otherwise in two.
EVENTS_FOR_THREE_PERIODS = 150
# A trend that keeps less of its information than this, beside the constant effects, has none.
_LEAST_INFORMATION = 1e-8

type Period = tuple[float, float]


def time_trends(fit: Regression, terms: Sequence[Sequence[int]]) -> tuple[Floats, Floats]:
    """How the coefficients of each term change over follow-up, and the covariance of that.

    A term is the columns of one variable. The joint test of its trends is Grambsch and Therneau's
    (1994) score test, as in R's `cox.zph`: time is on the scale of one less the Kaplan-Meier
    estimate. Under a design the covariance is a sandwich. A trend that cannot be told is NaN.
    """
    if not isinstance(fit.likelihood, Cox):
        raise TypeError("only Cox's model assumes proportional hazards")
    partial = fit.likelihood.partial(fit.linear, fit.design.weight if fit.design else 1.0)
    clock, middle = _clock(partial)
    (plain, constant), (score, mixed), (_, squared) = (
        partial.derivatives(fit.x, clock**power) for power in range(3)
    )
    # Time is measured from its mean, so that a prior's pull on the constant effect is no trend.
    score, squared = score - middle * plain, squared - 2 * middle * mixed + middle**2 * constant
    mixed = mixed - middle * constant
    explained = fit.mode.covariance @ mixed
    information = squared - mixed @ explained
    if fit.design:
        scores = partial.scores(fit.x, clock - middle) - partial.scores(fit.x @ explained)
    trends, covariances = [], []
    for columns in map(list, terms):
        own = information[np.ix_(columns, columns)]
        told = np.linalg.eigvalsh(own)[0] > _LEAST_INFORMATION * constant[columns].max(initial=1)
        inverse = np.linalg.inv(own) if told else np.full(own.shape, np.nan)
        trends.append(inverse @ score[columns])
        covariances.append(
            fit.design.covariance(scores[:, columns] @ inverse) if fit.design else inverse
        )
    return np.concatenate(trends), block_diag(*covariances)


def _clock(partial: PartialLikelihood) -> tuple[Floats, float]:
    """At each time of an event, the share who had had one before; and its mean over the events."""
    at_risk, with_event = partial.sets.totals(partial.weight)
    share = np.divide(with_event, at_risk, out=np.zeros(len(at_risk)), where=with_event > 0)
    clock = 1 - np.append(1, np.cumprod(1 - share.clip(max=1)))[:-1]
    clock /= clock.max() or 1
    return clock, float(np.average(clock, weights=with_event))


def periods_of(outcome: Cox) -> list[Period]:
    """Stretches of follow-up with about equal numbers of events, cut at round times.

    There are none if the events cannot be divided.
    """
    times = outcome.time[outcome.happened]
    count = 3 if len(times) >= EVENTS_FOR_THREE_PERIODS else 2
    if not len(times):
        return []
    quantiles = np.quantile(times, np.arange(1, count) / count)
    cuts = sorted({cut for each in quantiles if 0 < (cut := float(f"{each:.2g}")) < times.max()})
    return list(pairwise([0.0, *cuts, np.inf])) if cuts else []


def period_label(period: Period, follow_up: FollowUpDescription) -> str:
    start, end = period
    if np.isinf(end):
        return f"After {follow_up.duration(start)}"
    return (
        f"{start:g} to {follow_up.duration(end)}" if start else f"Up to {follow_up.duration(end)}"
    )
