"""`model.json`: a model as plain numbers, which predicts with NumPy alone."""

import json
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import ValidationError, model_validator

from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.features.basis import Basis, row_blocks
from rheumrisk.models.logistic import log_odds, risk_from, with_intercept
from rheumrisk.variables import Record

FORMAT_VERSION = 1
NORMAL_975 = 1.959963984540054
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


class SavedModel(Record):
    """A basis, with the posterior mean and covariance of its coefficients, the intercept's first."""

    format_version: Literal[1] = 1
    model: str
    applies_to: AppliesTo
    id_header: str = "id"
    imputes: bool = False
    basis: Basis
    mean: list[float]
    covariance: list[list[float]]

    @model_validator(mode="after")
    def _sizes_agree(self) -> Self:
        size = self.basis.width + 1
        if len(self.mean) != size or [len(row) for row in self.covariance] != [size] * size:
            raise ValueError(
                f"its basis needs a mean of {size} and a covariance of {size} by {size}"
            )
        return self

    def log_odds(self, people: pd.DataFrame) -> Floats:
        return log_odds(self.basis.transform(people), np.array(self.mean))

    def risks(self, people: pd.DataFrame) -> pd.DataFrame:
        """The posterior median risk, and the ends of its 95% credible interval."""
        mean, covariance, parts = np.array(self.mean), np.array(self.covariance), []
        for start in range(0, max(len(people), 1), _ROWS_AT_ONCE):
            for block in row_blocks(
                self.basis.transform(people.iloc[start : start + _ROWS_AT_ONCE])
            ):
                x = with_intercept(block)
                margin = NORMAL_975 * np.sqrt(np.einsum("ij,ij->i", x @ covariance, x).clip(min=0))
                parts.append((x @ mean)[:, None] + np.outer(margin, [0, -1, 1]))
        return pd.DataFrame(
            risk_from(np.vstack(parts)), people.index, ["risk", "risk_low", "risk_high"]
        )


def load_model(path: Path | str) -> SavedModel:
    """Read a model file. It is data alone: loading it runs nothing."""
    try:
        content = json.loads(Path(path).read_bytes())
        if isinstance(content, dict) and content.get("format_version", 0) > FORMAT_VERSION:
            raise StudyError(f"{path} is from a newer rheumrisk. Upgrade to use it.")
        return SavedModel.model_validate(content)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = f"{'.'.join(map(str, error['loc']))}: {error['msg']}".removeprefix(": ")
    except (json.JSONDecodeError, UnicodeDecodeError, TypeError) as error:
        cause = str(error)
    raise StudyError(f"{path} is not a rheumrisk model file ({cause}).")
