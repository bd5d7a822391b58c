"""`model.json`: a model as plain numbers, which predicts with NumPy alone."""

from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from rheumrisk.arrays import Floats, row_blocks
from rheumrisk.features.basis import Basis
from rheumrisk.models.equation import Equation
from rheumrisk.models.logistic import log_odds, risk_from, with_intercept
from rheumrisk.records import Record, read_stored

NORMAL_975 = 1.959963984540054
_ROWS_AT_ONCE = 2**17


def sampling_offset(people: pd.DataFrame) -> Floats:
    """What a case-control design adds to these rows' log odds. New people have none."""
    return people.offset.to_numpy() if "offset" in people else np.zeros(len(people))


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


class SavedModel(Record):
    """A basis, with the posterior mean and covariance of its coefficients, the intercept's first.

    With `relative_to` set it gives no risks, only odds against a typical person who is alike in
    those variables.
    """

    format_version: Literal[1] = 1
    model: str
    applies_to: AppliesTo
    id_header: str = "id"
    imputes: bool = False
    basis: Basis
    mean: list[float]
    covariance: list[list[float]] | None = None
    relative_to: list[str] | None = None
    threshold: float | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_an_equation(cls, fields: Any) -> Any:
        if not (isinstance(fields, dict) and "equation" in fields):
            return fields
        others = {name: value for name, value in fields.items() if name != "equation"}
        return others | Equation.model_validate(fields["equation"]).as_model_fields()

    @model_validator(mode="after")
    def _sizes_agree(self) -> Self:
        size = self.basis.width + 1
        square = self.covariance is None or list(map(len, self.covariance)) == [size] * size
        if len(self.mean) != size or not square:
            raise ValueError(
                f"its basis needs a mean of {size} and a covariance of {size} by {size}"
            )
        return self

    def log_odds(self, people: pd.DataFrame) -> Floats:
        return log_odds(self.basis.transform(people), np.array(self.mean)) + sampling_offset(people)

    def risks(self, people: pd.DataFrame) -> pd.DataFrame:
        """The posterior median risk or relative odds, and the ends of its 95% credible interval."""
        mean, parts = np.array(self.mean), []
        covariance = np.array(self.covariance or np.full((len(mean), len(mean)), np.nan))
        for start in range(0, max(len(people), 1), _ROWS_AT_ONCE):
            for x in row_blocks(self._design(people.iloc[start : start + _ROWS_AT_ONCE])):
                margin = NORMAL_975 * np.sqrt(np.einsum("ij,ij->i", x @ covariance, x).clip(min=0))
                middle = x @ mean
                parts.append(np.column_stack([middle, middle - margin, middle + margin]))
        name, scale = ("risk", risk_from) if self.relative_to is None else ("relative_odds", np.exp)
        return pd.DataFrame(
            scale(np.vstack(parts)), people.index, [name, f"{name}_low", f"{name}_high"]
        )

    def _design(self, people: pd.DataFrame) -> Floats:
        x = with_intercept(self.basis.transform(people))
        if self.relative_to is None:
            return x
        typical = {
            name: value for name, value in self.basis.fill.items() if name not in self.relative_to
        }
        return x - with_intercept(self.basis.transform(people.assign(**typical)))


def load_model(path: Path | str) -> SavedModel:
    """Read a model file. It is data alone: loading it runs nothing."""
    return read_stored(SavedModel, path, "a rheumrisk model file")
