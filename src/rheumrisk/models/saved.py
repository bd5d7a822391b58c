"""`model.json`: a model as plain numbers, which predicts with NumPy alone."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from rheumrisk.arrays import Booleans, Floats, row_blocks
from rheumrisk.errors import StudyError
from rheumrisk.estimation.incidence import log_odds_of
from rheumrisk.estimation.linear_predictor import log_odds, sampling_offset, with_intercept
from rheumrisk.estimation.logistic import risk_from
from rheumrisk.features.basis import Basis
from rheumrisk.formulas.definitions import check_saved_formula
from rheumrisk.models.equation import Equation
from rheumrisk.models.missing_values import MissingValueModel, average_over_blanks
from rheumrisk.models.saved_hazards import (
    Cause,
    SavedFollowUp,
    cloglog_risk,
    cloglog_variance,
    require_posterior_size,
    risk_from_cloglog,
)
from rheumrisk.records import Record, read_stored
from rheumrisk.variables import Variable, with_inputs

NORMAL_975 = 1.959963984540054
# No result is given if blank answers hold more than this share of the predictors, or of the
# variance of the log odds among the training rows.
MOST_UNKNOWN = 0.5
_ROWS_AT_ONCE = 2**17


class AppliesTo(Record):
    """Whom the risks are for, and what they are the risks of."""

    outcome: str
    population: str
    cases: str
    controls: str
    source: str
    simulated: bool = False
    n: int | None = None
    n_cases: int | None = None
    # The rules that the study's people met, as yes/no variables.
    inclusion: list[Variable] = []


class _Scale(NamedTuple):
    """A scale on which the posterior is about normal: from rows of the design, and to the result."""

    middle: Callable[[Floats], Floats]
    variance: Callable[[Floats], Floats]
    result: Callable[[Floats], Floats]


class SavedModel(Record):
    """A basis, with the posterior mean and covariance of its coefficients, the intercept's first.

    With `relative_to` set it gives no risks, only odds against a typical person who is alike in
    those variables. With `follow_up` the coefficients are log relative hazards of the event, and a
    risk is the chance of it by some horizon.
    """

    format_version: Literal[1, 2] = 2
    model: str
    applies_to: AppliesTo
    id_header: str = "id"
    imputes: bool = False
    basis: Basis
    mean: list[float]
    covariance: list[list[float]] | None = None
    relative_to: list[str] | None = None
    threshold: float | None = None
    screening: list[Variable] = []
    missing_values: MissingValueModel | None = None
    follow_up: SavedFollowUp | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_an_equation(cls, fields: Any) -> Any:
        if not (isinstance(fields, dict) and "equation" in fields):
            return fields
        others = {name: value for name, value in fields.items() if name != "equation"}
        equation = Equation.model_validate(fields["equation"])
        if others.get("threshold") is not None and equation.times[1:] and not equation.horizons:
            raise ValueError(
                "its `threshold` could be for any time of `baseline_survival`. List that time "
                "first under the equation's `horizons`"
            )
        return others | equation.as_model_fields()

    @model_validator(mode="after")
    def _sizes_agree(self) -> Self:
        size = self.basis.width + 1
        require_posterior_size(self.mean, self.covariance, size)
        if self.follow_up:
            if self.relative_to is not None:
                raise ValueError("a model with follow_up gives risks, so it takes no relative_to")
            for cause in self.causes:
                cause.require_sizes(size, len(self.follow_up.times))
        for variable in (*self.basis.variables, *self.applies_to.inclusion):
            for each in with_inputs([variable]):
                check_saved_formula(each)
        if self.missing_values:
            self.missing_values.require_columns(self.basis.columns)
        return self

    @property
    def horizons(self) -> list[float]:
        """The times by which its study gave risks. A model without follow-up has none."""
        return self.follow_up.horizons if self.follow_up else []

    @property
    def causes(self) -> list[Cause]:
        """With follow-up, the event and then any competing cause."""
        if not self.follow_up:
            return []
        event = Cause.model_construct(
            mean=self.mean, covariance=self.covariance, baseline=self.follow_up.baseline
        )
        return [event, *filter(None, [self.follow_up.competing_cause])]

    def checked_horizon(self, horizon: float | None) -> float | None:
        """The horizon or, without one, the model's first. Refuses one by which it has no risk."""
        if self.follow_up:
            return self.follow_up.checked(horizon)
        if horizon is not None:
            raise StudyError(
                "The model's study had no follow-up, so its risks have no horizon. Leave that out."
            )
        return None

    def log_odds(self, people: pd.DataFrame, horizons: Sequence[float] = ()) -> Floats:
        """With follow-up, those of the event by each horizon, a column each: by default its own."""
        x = self.basis.transform(people)
        if not (horizons := horizons or self.horizons):
            return log_odds(x, np.array(self.mean)) + sampling_offset(people)
        columns = [
            _by_blocks(self._scale(horizon).middle, with_intercept(x)) for horizon in horizons
        ]
        return log_odds_of(risk_from_cloglog(np.column_stack(columns)))

    def risks(
        self,
        people: pd.DataFrame,
        errors: pd.DataFrame | None = None,
        horizon: float | None = None,
        not_measured: Collection[str] = (),
    ) -> pd.DataFrame:
        """The median risk or relative odds, and the ends of its 95% interval.

        The interval allows for blank answers, and for the variances in `errors` of answers that
        are only estimates. It is missing where the model cannot say how much those matter, and
        the whole row is missing where too little is known. With follow-up, the risk is that by
        `horizon`, or by the model's first.

        A blank is a value that exists and was not given, unless its predictor is in `not_measured`.
        Where the model tells the two apart, the interval of such a blank spans both.
        """
        names = [variable.name for variable in self.basis.variables]
        errors = pd.DataFrame(index=people.index) if errors is None else errors
        scale, parts = self._scale(horizon), []
        for start in range(0, max(len(people), 1), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            answers = people.iloc[rows][names]
            # A blank is an answer with an infinite error.
            error = errors.iloc[rows].reindex(columns=names, fill_value=0.0).to_numpy(float)
            error = np.where(answers.isna(), np.inf, error)
            gaps = self.basis.gaps(answers, not_measured), self.basis.gaps(answers)
            parts.append(self._interval(self.basis.encode(answers), error, scale, *gaps))
        name = "risk" if self.relative_to is None else "relative_odds"
        return pd.DataFrame(
            scale.result(np.vstack(parts)), people.index, [name, f"{name}_low", f"{name}_high"]
        )

    def encoded_log_odds(self, x: Floats) -> Floats:
        """The log odds, log relative odds or log relative hazard, from the first-order columns."""
        return self._design(x) @ np.array(self.mean)

    def _scale(self, horizon: float | None) -> _Scale:
        horizon = self.checked_horizon(horizon)
        if self.follow_up and horizon:
            given = self.causes, self.follow_up.steps_to(horizon)
            middle, variance = partial(cloglog_risk, *given), partial(cloglog_variance, *given)
            return _Scale(middle, variance, risk_from_cloglog)
        mean = np.array(self.mean)
        covariance = np.array(self.covariance or np.full((len(mean), len(mean)), np.nan))
        return _Scale(
            lambda rows: rows @ mean,
            lambda rows: np.einsum("ij,ij->i", rows @ covariance, rows),
            risk_from if self.relative_to is None else np.exp,
        )

    def _interval(
        self, x: Floats, error: Floats, scale: _Scale, gaps: Floats, possible_gaps: Floats
    ) -> Floats:
        """From the first-order columns with their gaps filled, each variable's error, and the indicators."""
        too_little = np.isinf(error).mean(axis=1) > MOST_UNKNOWN
        shift, unknown = np.zeros(len(x)), np.where(error.any(axis=1), np.nan, 0)
        if self.missing_values and error.any():
            names = [variable.name for variable in self.basis.variables]
            rows = error.any(axis=1) & ~too_little
            by_column = error[rows][:, [names.index(c.variable.name) for c in self.basis.columns]]
            average = partial(
                average_over_blanks, self.missing_values, self.basis.columns, x[rows], by_column
            )
            x = x.copy()
            x[rows], shift[rows], unknown[rows] = average(self.encoded_log_odds)
            too_little |= unknown > MOST_UNKNOWN * self.missing_values.log_odds_variance
            if len(self.causes) > 1:
                # The blanks move both causes' hazards, and the risk is no longer a shift of one.
                _, shift[rows], unknown[rows] = average(lambda x: scale.middle(self._design(x)))

        def ends(rows: Booleans | slice, gaps: Floats) -> Floats:
            design_matrix = self._design(x[rows], gaps[rows])
            variance = _by_blocks(scale.variance, design_matrix)
            margin = NORMAL_975 * np.sqrt(variance.clip(min=0) + unknown[rows])
            # An indicator was fitted beside the estimated values, so it already holds their shift.
            middle = _by_blocks(scale.middle, design_matrix) + shift[rows] * ~gaps[rows].any(axis=1)
            return np.column_stack([middle, middle - margin, middle + margin])

        found = ends(slice(None), gaps)
        if (unclear := (gaps != possible_gaps).any(axis=1)).any():
            _, low, high = ends(unclear, possible_gaps).T
            found[unclear, 1] = np.minimum(found[unclear, 1], low)
            found[unclear, 2] = np.maximum(found[unclear, 2], high)
        found[too_little] = np.nan
        return found

    def _design(self, x: Floats, gaps: Floats | None = None) -> Floats:
        design_matrix = with_intercept(self.basis.transform_encoded(x, gaps))
        if self.relative_to is None:
            return design_matrix
        alike = [column.variable.name in self.relative_to for column in self.basis.columns]
        typical = np.where(alike, x, self.basis.typical)
        return design_matrix - with_intercept(self.basis.transform_encoded(typical))


def _by_blocks(function: Callable[[Floats], Floats], design_matrix: Floats) -> Floats:
    return np.concatenate([function(each) for each in row_blocks(design_matrix)])


def load_model(path: Path | str) -> SavedModel:
    """Read a model file. It is data alone: loading it runs nothing."""
    return read_stored(SavedModel, path, "a rheumrisk model file")
