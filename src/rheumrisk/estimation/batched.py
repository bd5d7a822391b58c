"""Newton's method for many regressions of one outcome at once, where the rows are independent.

The models share most of their columns. So one matrix product with the products of each pair of
those columns gives every model's Hessian, and the rows are passed over in blocks that fit the cache.
"""

from dataclasses import dataclass

import numpy as np

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.likelihood import Likelihood

_ROWS_AT_ONCE = 512
_MOST_ROUGH_STEPS, _MOST_EXACT_STEPS = 8, 16
# Newton's squared decrements. Below the first a rough step keeps its Hessian, below the second the
# steps become exact, and below the third they end.
_NEAR, _NEARLY_THERE, _CONVERGED = 2.0, 2e-4, 1e-7


@dataclass(frozen=True)
class Modes:
    """A row of `coefficients` for each model, its own column's last, and each one's Hessian."""

    coefficients: Floats
    hessians: Floats
    converged: Booleans


@dataclass(frozen=True)
class Batch:
    """Each model has the rows of `shared` that it has `kept`, and its row of `own` and of `weight`.

    `shared` has a row for each column of the regression. A model leaves a person out by a weight of
    zero. `own` and `weight` may have one row for all. Every coefficient has a normal prior about zero,
    with this `precision`.
    """

    shared: Floats
    kept: Booleans
    own: Floats
    weight: Floats
    likelihood: Likelihood
    precision: float

    def fit(self, start: Floats) -> Modes:
        """Steps in single precision come near the mode, and one in double precision confirms it.

        No step is halved. A model whose steps do not settle is left for the plain fit.
        """
        count, width = start.shape
        used = np.column_stack([self.kept, np.ones(count, bool)])
        coefficients, hessians = start * used, np.zeros((count, width, width))
        identity = np.eye(width)

        def step(models: Integers, kind: type, new_hessian: bool) -> Floats:
            gradient, hessian = self._derivatives(models, coefficients[models], kind, new_hessian)
            mask = used[models]
            if new_hessian:
                hessian = np.where(mask[:, :, None] & mask[:, None, :], hessian, identity)
                # The damping covers single precision's error, where one column repeats others.
                damping = 1e-5 * hessian * (kind is np.float32)
                hessians[models] = hessian + identity * (self.precision + damping)
            gradient = (gradient - self.precision * coefficients[models]) * mask
            change = np.linalg.solve(hessians[models], gradient[..., None])[..., 0]
            coefficients[models] += change
            return np.einsum("mj,mj->m", gradient, change)

        with np.errstate(all="ignore"):
            before, sound = np.full(count, np.inf), np.ones(count, bool)
            for _ in range(_MOST_ROUGH_STEPS):
                if not len(models := np.flatnonzero(sound & (before > _NEARLY_THERE))):
                    break
                far = before[models] > _NEAR
                for some, new_hessian in ((models[far], True), (models[~far], False)):
                    if len(some):
                        decrement = step(some, np.float32, new_hessian)
                        sound[some], before[some] = decrement < 2 * before[some], decrement
            before[:] = np.inf
            for _ in range(_MOST_EXACT_STEPS):
                if not len(models := np.flatnonzero(sound & (before > _CONVERGED))):
                    break
                decrement = step(models, np.float64, True)
                sound[models], before[models] = decrement < before[models], decrement
        return Modes(coefficients, hessians, sound & (before <= _CONVERGED))

    def _derivatives(
        self, models: Integers, at: Floats, kind: type, with_hessian: bool
    ) -> tuple[Floats, Floats]:
        """The log likelihood's gradient in each of these models, and minus its Hessian."""
        count, width = len(models), len(self.shared)
        chosen = slice(None) if len(self.own) in (1, count) else models
        slopes: Floats = at[:, :-1].astype(kind)
        own_slope: Floats = at[:, -1:].astype(kind)
        first, second = np.triu_indices(width)
        starts = np.flatnonzero(first == second)
        gradient, own_row = np.zeros((2, count, width + 1))
        by_pair = np.zeros((count, len(first)))
        products: Floats = np.empty((len(first), _ROWS_AT_ONCE), kind)
        for top in range(0, self.shared.shape[1], _ROWS_AT_ONCE):
            rows = slice(top, top + _ROWS_AT_ONCE)
            x: Floats = self.shared[:, rows].astype(kind)
            own: Floats = self.own[chosen, rows].astype(kind)
            weight: Floats = self.weight[chosen, rows].astype(kind)
            linear = slopes @ x
            linear += own_slope * own
            residuals, information = self.likelihood[rows].residuals_and_information(linear)
            residuals = weight * residuals.astype(kind, copy=False)
            gradient[:, :-1] += residuals @ x.T
            gradient[:, -1] += np.vecdot(residuals, own)
            if with_hessian:
                pairs = products[:, : x.shape[1]]
                for column, place in enumerate(starts):
                    np.multiply(x[column], x[column:], out=pairs[place : place + width - column])
                weight = np.broadcast_to(weight * information, linear.shape).astype(
                    kind, copy=False
                )
                by_pair += weight @ pairs.T
                weight = weight * own
                own_row[:, :-1] += weight @ x.T
                own_row[:, -1] += np.vecdot(weight, own)
        hessian = np.empty((count, width + 1, width + 1))
        hessian[:, first, second] = hessian[:, second, first] = by_pair
        hessian[:, -1, :] = hessian[:, :, -1] = own_row
        return gradient, hessian
