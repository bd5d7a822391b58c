"""A saved model as an equation in the predictors' own units, which needs no software to compute."""

from dataclasses import dataclass

import numpy as np

from rheumrisk.features.basis import Basis
from rheumrisk.features.encoding import Column
from rheumrisk.models.saved import SavedModel
from rheumrisk.presentation.formats import coefficient
from rheumrisk.presentation.theme import with_unit


@dataclass(frozen=True)
class Term:
    """Its `symbols` are a formula in the equation's variables. It has a coefficient for each cause."""

    symbols: str
    words: str
    coefficients: list[float]


@dataclass(frozen=True)
class Equation:
    """`variables` define the symbols. The linear predictor is the sum of the `terms`."""

    model: SavedModel
    variables: list[tuple[str, str]]
    terms: list[Term]


def equation_of(model: SavedModel) -> Equation:
    basis = model.basis
    means = np.array([cause.mean for cause in model.causes] if model.follow_up else [model.mean])
    # Each fitted column is a constant plus a weighted sum of the plain terms.
    loadings = np.eye(len(basis.scale)) if basis.loadings is None else np.array(basis.loadings)
    weights = loadings / np.array(basis.scale)[:, None]
    constants = -np.array(basis.centre) @ weights
    slopes = means[:, 1:]
    terms = [Term("1", "Constant", list(means[:, 0] + slopes @ constants))]
    terms += [
        Term(symbols, words, list(each))
        for (symbols, words), each in zip(_plain_terms(basis), weights @ slopes.T, strict=True)
    ]
    variables = [(f"x{i + 1}", _definition(basis, i, each)) for i, each in enumerate(basis.columns)]
    return Equation(model, variables, terms)


def _plain_terms(basis: Basis) -> list[tuple[str, str]]:
    """In symbols and in words, in the order of the basis's columns before they are standardised."""
    labels = [column.label for column in basis.columns]
    products = [
        (" × ".join(f"x{i + 1}" for i in term), " × ".join(labels[i] for i in term))
        for term in basis.terms
    ]
    curves = [
        (f"s{number}(x{index + 1})", f"{labels[index]}, spline term {number}")
        for index, knots in basis.knots
        for number in range(1, len(knots) - 1)
    ]
    return products + curves


def _definition(basis: Basis, index: int, column: Column) -> str:
    variable = column.variable
    if column.level is not None:
        reference = next(iter(variable.levels.values()))
        level = variable.levels[column.level]
        return f"{variable.label}: 1 if {level}, else 0 (the reference level is {reference})"
    if column.binary:
        return f"{variable.label}: 1 if {variable.options.get(1, 'yes')}, else 0"
    parts = [with_unit(variable.label, variable.unit)]
    parts += ["rounded to a whole number"] * variable.whole
    parts += [] if variable.top is None else [f"at most {variable.top:g}"]
    if knots := dict(basis.knots).get(index):
        parts.append("with knots at " + "; ".join(map(coefficient, knots)))
    return ", ".join(parts)
