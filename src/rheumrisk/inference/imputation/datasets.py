"""From people with missing predictors to several completed data sets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.cohort.scope import zero_outside_scope
from rheumrisk.errors import StudyError
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.newton import fit_mode
from rheumrisk.estimation.priors import centred_prior
from rheumrisk.estimation.survey import Design
from rheumrisk.features.encoding import Column, encode, first_order_columns, typical_values
from rheumrisk.features.terms import Term
from rheumrisk.inference.imputation.chain import Chain, IncompletePredictor
from rheumrisk.inference.imputation.columns import design_columns, model_columns
from rheumrisk.inference.imputation.equations import Units
from rheumrisk.outcomes.types import outcome_of
from rheumrisk.variables import Variable


@dataclass(frozen=True)
class Imputation:
    """How many data sets to make, and the seed that they follow from."""

    count: int = 20
    seed: int = 0


@dataclass(frozen=True)
class Datasets:
    """People, with each predictor's imputed values by data set and gap. Iterating completes them.

    People with nothing missing are one data set.
    """

    people: pd.DataFrame
    variables: Sequence[Variable] = ()
    imputed: dict[str, np.ndarray] = field(default_factory=dict)

    def __len__(self) -> int:
        return max(map(len, self.imputed.values()), default=1)

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return map(self._completed, range(len(self)))

    @property
    def first(self) -> pd.DataFrame:
        return self._completed(0)

    def _completed(self, number: int) -> pd.DataFrame:
        columns = {
            name: _with_gaps_filled(self.people[name], values[number])
            for name, values in self.imputed.items()
        }
        people = self.people.assign(**columns)
        # An imputed sex can put someone outside the scope of an imputed parity.
        zero_outside_scope(people, [each for each in self.variables if each.name in columns])
        return people


def _with_gaps_filled(column: pd.Series, values: np.ndarray) -> ArrayLike:
    gaps = column.isna().to_numpy()
    if values.dtype != object:
        filled = column.to_numpy(values.dtype, copy=True)
        filled[gaps] = values
        return filled
    # Text stays in pandas' own strings, since making an object of each row's takes ten times as long.
    both = pd.concat([column.astype("str"), pd.Series(values, dtype="str")])
    return both.array.take(np.where(gaps, len(gaps) + gaps.cumsum() - 1, np.arange(len(gaps))))


def can_impute(people: pd.DataFrame, variables: Sequence[Variable]) -> bool:
    return not _never_observed(people, variables)


def impute(
    people: pd.DataFrame,
    variables: Sequence[Variable],
    imputation: Imputation,
    products: Sequence[Term] = (),
    held_out: pd.DataFrame | None = None,
) -> Datasets:
    """Impute the predictors, with the outcome, the design, splines and `products` in the model.

    `products` are the interactions and powers that the analysis will estimate. Any `held_out` rows
    follow the others in the data sets. They are imputed without their outcome, from what the
    others teach.
    """
    everyone = people if held_out is None else pd.concat([people, held_out], ignore_index=True)
    incomplete = [each for each in variables if everyone[each.name].isna().any()]
    if not incomplete:
        return Datasets(everyone)
    for variable in _never_observed(people, incomplete):
        raise StudyError(f"'{variable.label}' is missing for everyone, so it cannot be imputed.")
    columns = first_order_columns(variables)
    raw = np.column_stack(
        [_with_missing_values(everyone, variables, columns), design_columns(everyone)]
    )
    centre, scale = _centre_and_scale(raw[: len(people)], columns)
    x = (raw - centre) / scale
    predictors = [
        IncompletePredictor(
            [index for index, column in enumerate(columns) if column.variable.name == each.name],
            each.kind == "number",
            _applies_to(everyone, each),
        )
        for each in incomplete
    ]
    weighted = "weight" in people
    if weighted and _weight_tells_the_outcome(x[: len(people)], len(columns), outcome_of(people)):
        x, weighted = np.delete(x, len(columns), axis=1), False
    model = model_columns(x[: len(people)], columns, products, weighted)
    chain = Chain(x, outcome_of(people), model, predictors, _units(everyone), imputation.seed)
    cells = [
        np.ix_(np.isnan(x[:, predictor.columns[0]]), predictor.columns) for predictor in predictors
    ]
    drawn = [[done[each] for each in cells] for done in chain.completed(imputation.count)]
    imputed = {
        variable.name: _decoded(
            np.array(values) * scale[predictor.columns] + centre[predictor.columns], variable
        )
        for variable, predictor, values in zip(
            incomplete, predictors, zip(*drawn, strict=True), strict=True
        )
    }
    return Datasets(everyone, variables, imputed)


def _weight_tells_the_outcome(x: Floats, weight_column: int, outcome: Likelihood) -> bool:
    """Whether the weight explains most of what the predictors do not, as when cases are oversampled.

    Beside such a weight the outcome would say nothing more of a missing value, and the imputations
    would flatten every curve and interaction. The outcome then stands in for the weight.
    """
    filled = np.nan_to_num(x)
    with_weight, without = (
        fit_mode(with_intercept(each), outcome, centred_prior(each.shape[1])).log_likelihood
        for each in (filled, np.delete(filled, weight_column, axis=1))
    )
    return with_weight > without / 2


def _never_observed(people: pd.DataFrame, variables: Sequence[Variable]) -> list[Variable]:
    def lacks_donors(variable: Variable) -> bool:
        known = people[variable.name].notna().to_numpy()
        return not known.all() and not (known & _applies_to(people, variable)).any()

    return list(filter(lacks_donors, variables))


def _with_missing_values(
    people: pd.DataFrame, variables: Sequence[Variable], columns: list[Column]
) -> Floats:
    predictors = people[[each.name for each in variables]]
    filled = encode(predictors.fillna(dict(typical_values(people, variables))), columns)
    missing = predictors.isna()[[column.variable.name for column in columns]].to_numpy()
    return np.where(missing, np.nan, filled)


def _centre_and_scale(raw: Floats, columns: list[Column]) -> tuple[Floats, Floats]:
    """Numbers go into SDs, and yes-or-no columns stay in their own unit."""
    scale = np.nanstd(raw, axis=0)
    scale[np.flatnonzero([column.binary for column in columns])] = 1
    return np.nanmean(raw, axis=0), np.where(
        scale > 1e-12 * np.nanmax(np.abs(raw), axis=0), scale, 1
    )


def _applies_to(people: pd.DataFrame, variable: Variable) -> Booleans:
    """The rows in which a predictor is not zero by definition."""
    blanked = people.assign(**{variable.name: np.nan})
    zero_outside_scope(blanked, [variable])
    return blanked[variable.name].isna().to_numpy()


def _units(people: pd.DataFrame) -> Units | None:
    """The clusters or sampling units, or failing those the strata."""
    design = Design.of(people, weighted=True)
    unit = design.unit if len(design.strata) < len(people) else design.strata[design.unit]
    return Units(unit, unit.max() + 1) if unit.max() else None


def _decoded(values: Floats, variable: Variable) -> np.ndarray:
    """A predictor's values by data set and row, from its first-order columns."""
    if variable.kind == "number":
        return values[..., 0]
    if variable.kind == "binary":
        return values[..., 0].round()
    position = values.round() @ np.arange(1, len(variable.levels))
    return np.array(list(variable.levels), dtype=object)[position.astype(int)]
