"""`model.json`: a model as plain numbers, which predicts with NumPy alone."""

from typing import Literal

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.features.basis import Basis
from rheumrisk.models.logistic import log_odds
from rheumrisk.variables import Record


class AppliesTo(Record):
    """Whom the risks are for, and what they are the risks of."""

    outcome: str
    population: str
    cases: str
    controls: str
    source: str
    simulated: bool
    n: int
    n_cases: int


class SavedModel(Record):
    """A basis, with the posterior mean and covariance of its coefficients, the intercept's first."""

    format_version: Literal[1] = 1
    model: str
    applies_to: AppliesTo
    imputes: bool
    basis: Basis
    mean: list[float]
    covariance: list[list[float]]

    def log_odds(self, people: pd.DataFrame) -> Floats:
        return log_odds(self.basis.transform(people), np.array(self.mean))
