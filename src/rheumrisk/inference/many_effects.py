"""Many adjusted effects on one sample: of each of many exposures, or under many sets of adjusters.

Each is the estimate of `EffectEstimator` on complete cases, found faster.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.estimation.batched import Batch
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.newton import Mode, fit_mode
from rheumrisk.estimation.priors import FLAT_SCALE, centred_prior
from rheumrisk.estimation.regression import Regression
from rheumrisk.estimation.survey import Design
from rheumrisk.inference.effects import MOST_FROM_A_FLAT_PRIOR

_MOST_MODELS, _MOST_CELLS = 128, 2**22
_PRECISION = 1 / FLAT_SCALE**2


@dataclass(frozen=True)
class Effect:
    """An exposure's coefficient, in a model of so many `parameters` besides the intercept.

    Under a design, `independent_error` is the standard error that the weights alone would give, if
    the model held and people were sampled one by one.
    """

    estimate: Estimate = UNDEFINED
    independent_error: float = 0.0
    parameters: int = 0

    @property
    def cautious_p(self) -> float:
        """The larger of the design's p-value and the one by `independent_error`."""
        independent = Estimate(self.estimate.estimate, self.independent_error)
        return max(self.estimate.p, independent.p) if self.independent_error else self.estimate.p


@dataclass(frozen=True)
class ManyEffects:
    """`adjusters` has a row for each column of the model, on a scale near 1, and no intercept."""

    adjusters: Floats
    outcome: Likelihood
    design: Design | None

    @property
    def at_once(self) -> int:
        """How many models are best fitted in one call."""
        return int(np.clip(_MOST_CELLS // len(self.outcome), 1, _MOST_MODELS))

    def of_each(self, exposures: Floats) -> list[Effect]:
        """The effect of each row of `exposures`, among the people for whom it is not NaN."""
        count, known = len(exposures), ~np.isnan(exposures)
        kept = np.ones((count, len(self.adjusters)), bool)
        start = np.tile(np.append(self._without_exposure, 0), (count, 1))
        return self._fit(np.where(known, exposures, 0), self._weight * known, kept, start)

    def under_each(self, exposure: Floats, kept: Booleans) -> Iterator[Effect]:
        """One exposure's effect, with the adjusters' columns that each row of `kept` names."""
        full = self._mode(np.vstack([self._shared, exposure]))
        for top in range(0, len(kept), self.at_once):
            some = kept[top : top + self.at_once]
            own, weight = (
                np.broadcast_to(each, (len(some), len(exposure)))
                for each in (exposure, self._weight)
            )
            start = _restricted(full, np.pad(some, ((0, 0), (1, 1)), constant_values=True))
            yield from self._fit(own, weight, some, start)

    def plain_fit(
        self, exposure: Floats, rows: Booleans, kept: Booleans, start: Floats | None = None
    ) -> Effect:
        """One model by itself, on some `rows`. It takes any outcome, and data that are hard to fit."""
        x = np.vstack([self._shared[np.append(True, kept)], exposure]).compress(rows, axis=1).T
        outcome = self.outcome if rows.all() else self.outcome[rows]
        prior, design = centred_prior(x.shape[1] - 1, FLAT_SCALE), self.design and self.design[rows]
        try:
            fit = Regression.fit(x, outcome, prior, design, start=start)
            last = np.eye(x.shape[1])[-1:]
            (value,), ((variance,),) = fit.contrasts(last, MOST_FROM_A_FLAT_PRIOR)
        except (ArithmeticError, np.linalg.LinAlgError):
            return Effect()
        if np.isnan(value):
            return Effect()
        independent = 0.0
        if fit.design:
            # Cox's model has no intercept to centre the rows' influences.
            direction, information = x @ fit.mode.covariance[-1], fit.information
            direction -= np.average(direction, weights=information)
            independent = np.sqrt((fit.design.weight * information) @ direction**2)
        return Effect(Estimate(value, np.sqrt(variance), fit.df), independent, fit.parameters - 1)

    @cached_property
    def _shared(self) -> Floats:
        return np.vstack([np.ones(len(self.outcome)), self.adjusters])

    @cached_property
    def _weight(self) -> Floats:
        design = self.design and self.design.with_mean_weight_one()
        return design.weight if design else np.ones(len(self.outcome))

    @cached_property
    def _without_exposure(self) -> Floats:
        return self._mode(self._shared).coefficients

    def _mode(self, columns: Floats) -> Mode:
        """A place to start from. A weaker prior would let a level with no cases run far away."""
        prior = centred_prior(len(columns) - 1, 10.0)
        return fit_mode(columns.T, self.outcome, prior, self._weight)

    def _fit(self, own: Floats, weight: Floats, kept: Booleans, start: Floats) -> list[Effect]:
        used = np.pad(kept, ((0, 0), (1, 1)), constant_values=True)
        found: Sequence[Effect | None] = [None] * len(own)
        if self.outcome.rows_are_independent:
            batch = Batch(self._shared, used[:, :-1], own, weight, self.outcome, _PRECISION)
            found = list(self._together(batch, start, used))
        return [
            effect or self.plain_fit(own[m], weight[m] > 0, kept[m], start[m][used[m]])
            for m, effect in enumerate(found)
        ]

    def _together(self, batch: Batch, start: Floats, used: Booleans) -> Iterator[Effect | None]:
        """None for a model that did not converge, or in which the prior may have a say."""
        modes = batch.fit(start)
        hessians = np.where(modes.converged[:, None, None], modes.hessians, np.eye(used.shape[1]))
        covariances = np.linalg.inv(hessians)
        inverses, variances = covariances[:, -1], np.diagonal(covariances, axis1=1, axis2=2)
        from_prior = _PRECISION * np.sum(inverses**2, axis=1)
        learnt = modes.converged & (from_prior < MOST_FROM_A_FLAT_PRIOR / 10 * variances[:, -1])
        parameters = np.rint(np.sum(used * (1 - _PRECISION * variances), axis=1)).astype(int)
        with np.errstate(all="ignore"):
            linears = modes.coefficients[:, :-1] @ self._shared
        directions = inverses[:, :-1] @ self._shared
        for model, (own, weight) in enumerate(zip(batch.own, batch.weight, strict=True)):
            if not learnt[model]:
                yield None
                continue
            value, variance, size = (
                modes.coefficients[model, -1],
                variances[model, -1],
                parameters[model],
            )
            linear, people = linears[model] + value * own, np.count_nonzero(weight)
            rescaled = self.outcome.with_dispersion(
                linear, weight, (people - size) * weight.sum() / people
            )
            dispersion = rescaled.dispersion / self.outcome.dispersion
            if not self.design:
                # The outcome's own degrees of freedom count everyone.
                df = self.outcome.residual_df(size + len(weight) - people)
                yield Effect(Estimate(value, np.sqrt(dispersion * variance), df), 0.0, size - 1)
                continue
            direction = directions[model] + variance * own
            residuals, information = self.outcome.residuals_and_information(linear)
            estimate = replace(self.design, weight=weight).estimate(value, residuals * direction)
            independent = np.sqrt(dispersion * information @ (weight * direction) ** 2)
            is_sound = estimate.standard_error**2 > from_prior[model] * dispersion**2
            yield Effect(estimate, independent, size - 1) if is_sound else None


def _restricted(full: Mode, used: Booleans) -> Floats:
    """Each smaller model's mode, if the log likelihood were quadratic about the full model's."""
    both = used[:, :, None] & used[:, None, :]
    hessians = np.where(both, full.hessian, np.eye(used.shape[1]))
    pulls = used * (full.hessian @ full.coefficients)
    modes: Floats = np.linalg.solve(hessians, pulls[..., None])[..., 0]
    return modes
