"""Fitting a ladder's rungs, and choosing terms forwards by their IDI."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from rheumrisk.analyses.ladder.settings import Part
from rheumrisk.arrays import Floats
from rheumrisk.estimation.logistic import risk_from
from rheumrisk.evaluation.goodness_of_fit import ChiSquare
from rheumrisk.evaluation.reclassification import idi
from rheumrisk.features.basis import Basis, basis_of
from rheumrisk.features.encoding import first_order_columns
from rheumrisk.features.terms import Term
from rheumrisk.models.linear import LinearModel, fit_linear
from rheumrisk.outcomes.types import outcome_of
from rheumrisk.variables import Variable

ENTRY_P = 0.05


@dataclass(frozen=True)
class Fitted:
    """A rung on its own training rows. `rank` leaves out terms that do not vary there."""

    model: LinearModel
    linear: Floats
    log_likelihood: float
    rank: int

    def test_against(self, smaller: "Fitted") -> ChiSquare:
        """The likelihood-ratio test."""
        gain = self.log_likelihood - smaller.log_likelihood
        return ChiSquare(2 * gain, self.rank - smaller.rank)


def rung_terms(variables: Sequence[Variable], parts: Sequence[Part]) -> list[Term]:
    """A factor stands for each of its dummies."""
    columns = first_order_columns(variables)
    positions = {
        v.name: [i for i, each in enumerate(columns) if each.variable.name == v.name]
        for v in variables
    }
    terms = [
        tuple(sorted(term)) for part in parts for term in product(*map(positions.__getitem__, part))
    ]
    return list(dict.fromkeys(terms))


def rung_basis(people: pd.DataFrame, variables: Sequence[Variable], parts: Sequence[Part]) -> Basis:
    return basis_of(people, variables, rung_terms(variables, parts))


def own_basis(people: pd.DataFrame, variables: Sequence[Variable], parts: Sequence[Part]) -> Basis:
    """The same, reading only the rung's own predictors."""
    used = [each for each in variables if any(each.name in part for part in parts)]
    return rung_basis(people, used, parts)


def fit_rung(
    people: pd.DataFrame, variables: Sequence[Variable], parts: Sequence[Part], scale: float
) -> Fitted:
    basis = own_basis(people, variables, parts)
    model, x = fit_linear(basis, people, scale), basis.transform(people)
    rank = np.linalg.matrix_rank(x.T @ x, hermitian=True) if parts else 0
    linear = model.log_odds(people)
    return Fitted(model, linear, outcome_of(people).log_likelihood(linear, 1.0), int(rank))


def select_forwards(
    people: pd.DataFrame, variables: Sequence[Variable], candidates: Sequence[Part], scale: float
) -> list[Part]:
    """Add the term with the highest IDI while its likelihood-ratio test passes.

    A product can enter only after its parts.
    """
    chosen: list[Part] = []
    current = fit_rung(people, variables, chosen, scale)
    while True:
        left = [part for part in candidates if part not in chosen]
        ready = [part for part in left if not any(Counter(other) < Counter(part) for other in left)]
        trials = {part: fit_rung(people, variables, [*chosen, part], scale) for part in ready}
        gains = {
            part: _gain(people, current, trial)
            for part, trial in trials.items()
            if trial.test_against(current).p < ENTRY_P
        }
        if not gains:
            return chosen
        chosen.append(max(gains, key=gains.__getitem__))
        current = trials[chosen[-1]]


def _gain(people: pd.DataFrame, current: Fitted, trial: Fitted) -> float:
    """With follow-up an IDI would depend on the horizon, so the gain is then in Akaike's criterion."""
    if "case" in people:
        return idi(people.case, risk_from(current.linear), risk_from(trial.linear)).estimate
    ratio = trial.test_against(current)
    return ratio.chi2 - 2 * ratio.df


def by_stratum(parts: Sequence[Part], by: str | None) -> list[Part]:
    """Terms for one model that is the same as a separate one in each stratum."""
    if by is None:
        return list(parts)
    return list(dict.fromkeys([*parts, (by,), *((*part, by) for part in parts if by not in part)]))
