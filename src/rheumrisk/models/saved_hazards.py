"""The part of `model.json` that turns relative hazards into the risk by some time.

Risks and their intervals are worked out on the complementary log-log scale, log(-log(1 - risk)).
With one cause that is the log of a person's cumulative hazard. The calculator repeats these steps.
"""

from collections.abc import Sequence
from numbers import Real
from typing import Self

import numpy as np
from pydantic import model_validator

from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.estimation.incidence import cumulative_incidence, incidence_slopes
from rheumrisk.records import Record
from rheumrisk.variables import FollowUpDescription

_LEAST_RISK = 1e-12
_LARGEST_LOG = 300


class Baseline(Record):
    """A cause's cumulative `hazard` at each time, for a linear predictor of zero.

    It was estimated with the coefficients, so it moves with them: `gradient` has, for each time,
    its derivative in each one. `variance` is what is left when they are known. That grows in
    independent steps. A published equation has neither, and gives no interval.
    """

    hazard: list[float]
    variance: list[float] | None = None
    gradient: list[list[float]] | None = None


class Cause(Record):
    """The posterior of one cause's log relative hazards, the intercept's first, and its baseline."""

    mean: list[float]
    covariance: list[list[float]] | None = None
    baseline: Baseline

    def require_sizes(self, coefficients: int, times: int) -> None:
        hazard, variance, gradient = (
            self.baseline.hazard,
            self.baseline.variance,
            self.baseline.gradient,
        )
        require_posterior_size(self.mean, self.covariance, coefficients)
        for values in (hazard, hazard if variance is None else variance):
            if len(values) != times or np.diff(values, prepend=0).min() < 0:
                raise ValueError(
                    f"a baseline needs a value for each of its {times} times, and none may be "
                    "negative or less than the one before"
                )
        if gradient is not None and list(map(len, gradient)) != [coefficients] * times:
            raise ValueError(f"a baseline's gradient must be {times} by {coefficients}")

    def variance(self, design_matrix: Floats, slopes: Floats, steps: Floats) -> Floats:
        """The variance of something with these `slopes` in the baseline's `steps`, for each row."""
        baseline = self.baseline
        if self.covariance is None or baseline.variance is None or baseline.gradient is None:
            return np.full(len(design_matrix), np.nan)
        gradient = (slopes @ (steps @ baseline.hazard))[:, None] * design_matrix
        gradient += slopes @ (steps @ baseline.gradient)
        own = slopes**2 @ (steps @ baseline.variance)
        return own + np.einsum("ij,ij->i", gradient @ np.array(self.covariance), gradient)


class SavedFollowUp(FollowUpDescription):
    """The event's `baseline` at `times`, and any competing cause. The event's coefficients are the model's.

    A model that `interpolates` gives a risk by any time from its first hazard to its last, with a
    constant hazard between its times. Any other gives one only by the times themselves.
    """

    times: list[float]
    interpolates: bool = False
    baseline: Baseline
    competing_cause: Cause | None = None

    @model_validator(mode="after")
    def _times_agree(self) -> Self:
        if not self.times or np.diff(self.times, prepend=0).min() <= 0:
            raise ValueError("its times must be above zero, and in rising order")
        if not self.horizons or not set(self.horizons) <= set(self.times):
            raise ValueError("it needs a horizon, and each must be one of its times")
        first = self.times.index(min(self.horizons))
        if not any(self.baseline.hazard[: first + 1]):
            raise ValueError("its baseline hazard must be above zero at each horizon")
        return self

    @property
    def censors_competing(self) -> bool:
        """Whether its study named a competing event, and had too few of them to save."""
        return bool(self.competing) and self.competing_cause is None

    def refusal(self, horizon: float) -> str:
        """Why there is no risk by this time, or nothing if there is one."""
        asked, last = self.duration(horizon), self.duration(self.times[-1])
        if not horizon > 0:
            return f"A horizon must be above zero, not {horizon:g}."
        if horizon > self.times[-1]:
            return f"The model gives risks up to {last}, so it has none by {asked}."
        if not self.interpolates and horizon not in self.times:
            known = " and ".join(map(self.duration, self.times))
            return f"The model has a baseline only at {known}, so it has no risk by {asked}."
        # The file does not say where its first events lie within their step.
        if horizon < (first := self.times[np.flatnonzero(self.baseline.hazard)[0]]):
            return (
                f"The model gives risks from {self.duration(first)} on, so it has none by {asked}."
            )
        return ""

    def checked(self, horizon: float | None) -> float:
        """The horizon, or the model's first, unless the model has no risk by then."""
        horizon = self.horizons[0] if horizon is None else horizon
        if isinstance(horizon, bool) or not isinstance(horizon, Real):
            raise StudyError(f"horizon: give one number, such as {self.horizons[0]:g}.")
        if refusal := self.refusal(horizon):
            raise StudyError(refusal)
        return float(horizon)

    def steps_to(self, horizon: float) -> Floats:
        """The matrix that turns cumulative values at `times` into their steps up to the horizon."""
        starts, size = np.append(0, self.times[:-1]), len(self.times)
        covered = ((horizon - starts) / (self.times - starts)).clip(0, 1)
        return (covered[:, None] * (np.eye(size) - np.eye(size, k=-1)))[covered > 0]


def require_posterior_size(
    mean: list[float], covariance: list[list[float]] | None, size: int
) -> None:
    square = covariance is None or list(map(len, covariance)) == [size] * size
    if len(mean) != size or not square:
        raise ValueError(f"its basis needs a mean of {size} and a covariance of {size} by {size}")


def risk_from_cloglog(values: Floats) -> Floats:
    return -np.expm1(-np.exp(np.minimum(values, _LARGEST_LOG)))


def cloglog_risk(causes: Sequence[Cause], steps: Floats, design_matrix: Floats) -> Floats:
    """Each row's risk of the first cause by the end of `steps`, on the complementary log-log scale."""
    linears = [design_matrix @ cause.mean for cause in causes]
    baselines = [np.cumsum(steps @ cause.baseline.hazard) for cause in causes]
    if len(causes) == 1:
        return linears[0] + np.log(baselines[0][-1])
    risk = cumulative_incidence(baselines, linears)[:, -1].clip(_LEAST_RISK, 1 - _LEAST_RISK)
    return np.log(-np.log1p(-risk))


def cloglog_variance(causes: Sequence[Cause], steps: Floats, design_matrix: Floats) -> Floats:
    """Its posterior variance, by the delta method. The causes' posteriors are independent."""
    if len(causes) == 1:
        whole = steps.sum(axis=0, keepdims=True)
        slope = 1 / (whole @ causes[0].baseline.hazard)
        return causes[0].variance(design_matrix, slope[None], whole)
    relative = [np.exp(np.minimum(design_matrix @ cause.mean, _LARGEST_LOG)) for cause in causes]
    own, other = (
        each[:, None] * (steps @ cause.baseline.hazard)
        for each, cause in zip(relative, causes, strict=True)
    )
    variances = [
        cause.variance(design_matrix, each[:, None] * slopes, steps)
        for cause, each, slopes in zip(causes, relative, _slopes(own, other), strict=True)
    ]
    return variances[0] + variances[1]


def _slopes(own: Floats, other: Floats) -> list[Floats]:
    """The derivatives of `cloglog_risk` in each step of a person's two cumulative hazards."""
    risk, slopes = incidence_slopes([own, other])
    risk = risk[:, None].clip(_LEAST_RISK, 1 - _LEAST_RISK)
    return [each / -((1 - risk) * np.log1p(-risk)) for each in slopes]
