"""The fast fitness: each subset's posterior mode in place of a sampled posterior."""

import numpy as np
from numpy.typing import ArrayLike

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.estimation.priors import FLAT_SCALE
from rheumrisk.search.bfgs_kernel import as_tiles, maximise, predict, start_bfgs
from rheumrisk.search.fitness import Fitness
from rheumrisk.search.newton_kernel import newton_mode
from rheumrisk.search.sketch import central_quadratic, exact_surface, sketched_surface

# The error allowed in a typical row's log odds, given a million case-control pairs to validate on.
# With fewer pairs a swap of one moves the AUC further, so the allowance falls to the smallest.
LOG_ODDS_ERROR, SMALLEST_ERROR = 5e-4, 5e-6
# A sketch's maximum is only near the true one, so finding it more exactly would be wasted.
SKETCH_SLACK = 200
SKETCH_ROWS_A_COLUMN = 36


class ModeFitness(Fitness):
    """The binormal validation AUC of a logistic model, at its posterior mode, for subsets of columns.

    Call it with a row of booleans for each subset. Scores are within 2e-4 of a float64 fit's.

    Parameters
    ----------
    x_train, x_validation : array-like of shape (n, columns)
        The rows that each model is fitted on, and those that it is scored on.
    y_train, y_validation : array-like of shape (n,)
        1 for a case and 0 for a control.
    prior_scale : float, default=1000
        The prior's standard deviation, in log odds for one standard deviation of a column. The
        default is all but flat, as in the paper.

    Attributes
    ----------
    columns : int
        How many booleans a mask has.
    chunk_size : int
        How many masks are best scored in one call.

    References
    ----------
    Lufkin et al. (2021), section 2.4, with the mode in place of a sampled posterior.

    Examples
    --------
    >>> from rheumrisk.search import ModeFitness
    >>> import numpy as np
    >>> random = np.random.default_rng(0)  # simulated: only the first column matters
    >>> X = random.normal(size=(900, 4))
    >>> y = random.logistic(size=900) < X[:, 0]
    >>> fitness = ModeFitness(X[:600], y[:600], X[600:], y[600:])
    >>> first, others = fitness([[True, False, False, False], [False, True, True, True]])
    >>> bool(first > others)
    True
    """

    def __init__(
        self,
        x_train: ArrayLike,
        y_train: ArrayLike,
        x_validation: ArrayLike,
        y_validation: ArrayLike,
        prior_scale: float = FLAT_SCALE,
    ) -> None:
        super().__init__(x_train, y_train, x_validation, y_validation, prior_scale)
        rows, width = self._design.shape
        # Large chunks spread the cost of a call. With many rows, small ones share out more evenly.
        self.chunk_size = 64 if rows < 30_000 else 32
        self._centre = central_quadratic(self._design, self._y, self._prior)
        self._exact = exact_surface(self._design, self._y, self._prior)
        sample = max(SKETCH_ROWS_A_COLUMN * width, rows // 16)
        worthwhile = rows > 3 * sample
        self._sketch = (
            sketched_surface(self._design, self._y, self._centre, sample) if worthwhile else None
        )
        pairs = self._controls * (len(self._validation) - self._controls)
        error = max(SMALLEST_ERROR, LOG_ODDS_ERROR * min(1, pairs / 1e6))
        self._tolerance = error**2 * self._centre.hessian[0, 0]
        # The intercept changes no rank, and leaving it out keeps more digits for what does.
        self._validation_tiles = as_tiles(np.zeros(len(self._validation)), self._validation)

    def _predict(self, active: Booleans) -> Floats:
        bfgs = start_bfgs(self._centre.hessian, self._centre.pull, active)
        if self._sketch:
            start = bfgs.at.copy()
            lost = ~maximise(self._sketch, bfgs, self._tolerance * SKETCH_SLACK)
            bfgs.at[lost], bfgs.pairs[lost] = start[lost], 0
        arrived = maximise(self._exact, bfgs, self._tolerance)
        # Nearly separated or collinear subsets need true Newton steps in float64.
        for fit in np.flatnonzero(~arrived):
            columns, case, prior = self._problem(active[fit])
            mode = newton_mode(np.ascontiguousarray(columns), case, prior.precision)
            bfgs.at[fit, : bfgs.sizes[fit]] = mode
        return predict(self._validation_tiles, bfgs)
