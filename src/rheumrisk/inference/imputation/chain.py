"""The chain of imputations, after Bartlett et al. (2015), Stat Methods Med Res 24:462.

A missing value is proposed from the other predictors, and chosen by how well it explains the row's
outcome under the analysis model. Imputing straight from a regression on the outcome would flatten
every curve and interaction, since that regression has none. With follow-up the model is Cox's, with its
baseline hazard, and a competing event has a model of its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, log, sqrt

import numpy as np

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.inference.imputation.columns import ModelColumns
from rheumrisk.inference.imputation.equations import RefittedEquation, Units
from rheumrisk.inference.imputation.proposals import CategoryProposal, NumberProposal, Proposal
from rheumrisk.progress import Progress

# A predictor's own columns are kept out of its regression by a prior this tight.
EXCLUDED_SCALE = 1e-7
# With fewer of its values missing, the imputations hardly move a predictor's own regression.
RARELY_MISSING = 0.02
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class IncompletePredictor:
    """A predictor with missing values: its first-order columns, and the rows that it applies to."""

    columns: list[int]
    is_number: bool
    applies: Booleans


class Chain:
    """`x` has the first-order columns with their gaps. Only its first `len(y)` rows are fitted on.

    Any rows after those are imputed without their outcome, and have no say in any regression.
    """

    def __init__(
        self,
        x: Floats,
        y: Likelihood,
        model: ModelColumns,
        incomplete: Sequence[IncompletePredictor],
        units: Units | None,
        seed: int,
    ) -> None:
        self._x, self._fitted, self._random = x.copy(), len(y), np.random.default_rng(seed)
        self._causes = list(y.causes)
        self._equations = [RefittedEquation(model.prior_sd) for _ in self._causes]
        self._steps = [self._start(predictor, model, units) for predictor in incomplete]
        self._expanded = np.ascontiguousarray(model.expand(self._x))

    def completed(self, count: int) -> Iterator[Floats]:
        """`count` completions of `x`, far enough apart in the chain to count as independent."""
        # How much of one sweep's error is left after the next grows with the share that is missing.
        carried = sqrt(min(max(0.01, *(step.missing_fraction for step in self._steps)), 0.9))
        burn_in = 5 + ceil(log(0.2 / sqrt(self._fitted)) / log(carried))
        spacing, progress = ceil(log(0.2) / log(carried)), Progress()
        for sweep in range(burn_in):
            self._sweep(refit_all=sweep in (0, burn_in - 2))
        for done in range(count):
            progress.report("Imputing: %d of %d data sets", done, count)
            for _ in range(spacing):
                self._sweep(refit_all=False)
            yield self._x

    def _start(
        self, predictor: IncompletePredictor, model: ModelColumns, units: Units | None
    ) -> "_Step":
        """Fill a gap with observed values at random, and set up its regression."""
        fitted, missing = self._fitted, np.isnan(self._x[:, predictor.columns[0]])
        donors, rows = predictor.applies[:fitted], np.flatnonzero(missing)
        observed = self._x[:fitted, predictor.columns][donors & ~missing[:fitted]]
        self._x[rows[:, None], predictor.columns] = self._random.choice(observed, len(rows))
        positions, needed, part = model.involving(predictor.columns)
        prior_sd, targets = model.prior_sd, [1 + column for column in predictor.columns]
        prior_sd[positions] = EXCLUDED_SCALE
        proposal: Proposal = (
            NumberProposal(targets[0], observed, donors, prior_sd, units)
            if predictor.is_number
            else CategoryProposal(targets, observed, donors, prior_sd, units)
        )
        fraction = float(missing[:fitted][donors].mean())
        return _Step(rows, predictor.columns, positions, needed, part, proposal, fraction)

    def _sweep(self, refit_all: bool) -> None:
        fitted = self._expanded[: self._fitted]
        gram = fitted.T @ fitted
        for step in self._steps:
            if refit_all or step.missing_fraction >= RARELY_MISSING:
                step.proposal.refit(fitted, gram)
        drawn = []
        for number, (cause, equation) in enumerate(zip(self._causes, self._equations, strict=True)):
            coefficients, _ = equation.refit(fitted, cause).draw(self._random)
            linear = fitted @ coefficients
            self._causes[number] = cause = cause.with_drawn_dispersion(linear, self._random)
            drawn.append((cause.row_by_row(linear), coefficients))
        for step in self._steps:
            values, log_weights = step.proposal.candidates(self._expanded, step.rows, self._random)
            for start in range(0, len(step.rows), _ROWS_AT_ONCE):
                block = slice(start, start + _ROWS_AT_ONCE)
                self._choose(step, step.rows[block], values[block], log_weights[block], drawn)

    def _choose(
        self,
        step: "_Step",
        rows: Integers,
        values: Floats,
        log_weights: Floats,
        drawn: Sequence[tuple[Likelihood, Floats]],
    ) -> None:
        """Draw one candidate for each row, in proportion to its weight and the outcome's likelihood."""
        count, own = values.shape[1:]
        trials = np.repeat(self._x[rows[:, None], step.needed], count, axis=0)
        trials[:, :own] = values.reshape(-1, own)
        changed = step.part.expand(trials)[:, 1:]
        known = rows < self._fitted
        for cause, coefficients in drawn:
            others = coefficients.copy()
            others[step.positions] = 0
            linear = (changed @ coefficients[step.positions]).reshape(-1, count)
            linear += (self._expanded[rows] @ others)[:, None]
            log_weights[known] += cause[rows[known]].pointwise(linear[known].T).T
        chosen = (log_weights + self._random.gumbel(size=log_weights.shape)).argmax(axis=1)
        chosen += count * np.arange(len(rows))
        self._x[rows[:, None], step.columns] = trials[chosen, :own]
        self._expanded[rows[:, None], step.positions] = changed[chosen]


@dataclass(frozen=True)
class _Step:
    """One predictor's turn in a sweep. See `ModelColumns.involving` for the three middle fields."""

    rows: Integers
    columns: list[int]
    positions: list[int]
    needed: list[int]
    part: ModelColumns
    proposal: Proposal
    missing_fraction: float
