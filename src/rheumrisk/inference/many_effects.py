"""Many adjusted effects on one sample: of each of many exposures, or under many sets of adjusters.

Each is the estimate of `EffectEstimator` on complete cases, found faster.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.estimation.batched import Batch, Modes
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.newton import Mode, fit_mode
from rheumrisk.estimation.priors import FLAT_SCALE, centred_prior
from rheumrisk.estimation.regression import Regression
from rheumrisk.estimation.survey import Design
from rheumrisk.inference.effects import MOST_FROM_A_FLAT_PRIOR

_MOST_MODELS, _MOST_CELLS = 128, 2**22
_PRECISION = 1 / FLAT_SCALE**2
# One value this far out makes the error depend on the last digits of the fit.
_EXTREME = 1000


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
        return 2 ** int(np.log2(np.clip(_MOST_CELLS // len(self.outcome), 1, _MOST_MODELS)))

    def of_each(self, exposures: Floats) -> list[Effect]:
        """The effect of each row of `exposures`, among the people for whom it is not NaN."""
        count, known = len(exposures), ~np.isnan(exposures)
        start = np.tile(np.append(self._without_exposure, 0), (count, 1))
        own, used = np.where(known, exposures, 0), np.ones(start.shape, bool)
        return self._fit(own, self._weight * known, used, start)[0]

    def under_each(self, exposure: Floats, kept: Booleans) -> Iterator[Effect]:
        """One exposure's effect, with the adjusters' columns that each row of `kept` names.

        It is fastest if the rows count through the subsets in binary. A batch is then an earlier
        one with one more adjuster, and starts from what that one has learnt.
        """
        full = self._mode(np.vstack([self._shared, exposure]))
        every = np.pad(kept, ((0, 0), (1, 1)), constant_values=True)
        corrections = np.zeros(every.shape)
        for number, top in enumerate(range(0, len(kept), self.at_once)):
            used = every[top : top + self.at_once]
            own, weight, guess = exposure[None], self._weight[None], _restricted(full, used)
            earlier = corrections[(number & (number - 1)) * self.at_once :][: len(used)]
            effects, modes = self._fit(own, weight, used, guess + earlier * used)
            corrections[top : top + len(used)] = modes - guess
            yield from effects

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
        return self._whole.weight if self._whole else np.ones(len(self.outcome))

    @cached_property
    def _whole(self) -> Design | None:
        return self.design and self.design.with_mean_weight_one()

    @cached_property
    def _without_exposure(self) -> Floats:
        return self._mode(self._shared).coefficients

    def _mode(self, columns: Floats) -> Mode:
        """A place to start from. A weaker prior would let a level with no cases run far away."""
        prior = centred_prior(len(columns) - 1, 10.0)
        return fit_mode(columns.T, self.outcome, prior, self._weight)

    def _fit(
        self, own: Floats, weight: Floats, used: Booleans, start: Floats
    ) -> tuple[list[Effect], Floats]:
        """The effects, and the coefficients of the models that were fitted together."""
        found: Sequence[Effect | None] = [None] * len(used)
        coefficients = start.copy()
        if self.outcome.rows_are_independent:
            needed = used.any(axis=0)
            shared, kept = self._shared[needed[:-1]], used[:, needed][:, :-1]
            batch = Batch(shared, kept, own, weight, self.outcome, _PRECISION)
            modes = batch.fit(start[:, needed])
            found = list(self._effects(batch, modes))
            coefficients[np.ix_(modes.converged, needed)] = modes.coefficients[modes.converged]
        own, weight = _for_each(len(used), own), _for_each(len(used), weight)
        effects = [
            effect or self.plain_fit(own[m], weight[m] > 0, used[m, 1:-1], start[m, used[m]])
            for m, effect in enumerate(found)
        ]
        return effects, coefficients

    def _effects(self, batch: Batch, modes: Modes) -> Iterator[Effect | None]:
        """None for a model that is left for the plain fit, such as one in which the prior may have a say."""
        identity = np.eye(modes.coefficients.shape[1])
        covariances = np.linalg.inv(
            np.where(modes.converged[:, None, None], modes.hessians, identity)
        )
        inverses, variances = covariances[:, -1], np.diagonal(covariances, axis1=1, axis2=2)
        from_prior = _PRECISION * np.sum(inverses**2, axis=1)
        learnt = modes.converged & (from_prior < MOST_FROM_A_FLAT_PRIOR / 10 * variances[:, -1])
        sizes = 1 + np.rint(np.sum(batch.kept * (1 - _PRECISION * variances[:, :-1]), axis=1))
        linears = np.where(learnt[:, None], modes.coefficients[:, :-1], 0) @ batch.shared
        directions = inverses[:, :-1] @ batch.shared
        owns, weights = _for_each(len(learnt), batch.own), _for_each(len(learnt), batch.weight)
        for model, (own, weight) in enumerate(zip(owns, weights, strict=True)):
            if not learnt[model] or max(own.max(), -own.min()) > _EXTREME:
                yield None
                continue
            value, variance = modes.coefficients[model, -1], variances[model, -1]
            linear, size = linears[model] + value * own, int(sizes[model])
            people = int(np.count_nonzero(weight > 0))
            # These people's weights need not average 1, as those of a plain fit do.
            spare = (people - size) * weight.sum() / people
            dispersion = self.outcome.with_dispersion(linear, weight, spare).dispersion
            dispersion /= self.outcome.dispersion
            if not (whole := self._whole):
                # The outcome's own degrees of freedom count everyone.
                df = self.outcome.residual_df(size + len(weight) - people)
                yield Effect(Estimate(value, np.sqrt(dispersion * variance), df), 0.0, size - 1)
                continue
            design = whole if people == len(weight) else replace(whole, weight=weight)
            direction = directions[model] + variance * own
            # Single precision is ample for an error, and its exponentials are much faster.
            residuals, information = self.outcome.residuals_and_information(
                linear.astype(np.float32)
            )
            estimate = design.estimate(value, residuals * direction)
            independent = np.sqrt(dispersion * information @ (weight * direction) ** 2)
            is_sound = estimate.standard_error**2 > from_prior[model] * dispersion**2
            yield Effect(estimate, independent, size - 1) if is_sound else None


def _for_each(models: int, rows: Floats) -> Floats:
    return np.broadcast_to(rows, (models, rows.shape[1]))


def _restricted(full: Mode, used: Booleans) -> Floats:
    """Each smaller model's mode, if the log likelihood were quadratic about the full model's."""
    both = used[:, :, None] & used[:, None, :]
    hessians = np.where(both, full.hessian, np.eye(used.shape[1]))
    pulls = used * (full.hessian @ full.coefficients)
    modes: Floats = np.linalg.solve(hessians, pulls[..., None])[..., 0]
    return modes
