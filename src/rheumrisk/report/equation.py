"""A saved model as an equation in the predictors' own units, which needs no software to compute."""

from dataclasses import dataclass

import numpy as np

from rheumrisk.features.basis import Basis
from rheumrisk.features.encoding import Column
from rheumrisk.features.rescaling import Rescaling
from rheumrisk.models.contributions import indicator_label
from rheumrisk.models.saved import SavedModel
from rheumrisk.presentation.formats import MINUS, coefficient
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
    slopes, products = np.split(means[:, 1:], [len(constants)], axis=1)
    plain = _plain_terms(basis)
    terms = [Term("1", "Constant", list(means[:, 0] + slopes @ constants))]
    terms += [
        Term(symbols, words, list(each))
        for (symbols, words), each in zip(plain, weights @ slopes.T, strict=True)
    ]
    variables = [(f"x{i + 1}", _definition(basis, i, each)) for i, each in enumerate(basis.columns)]
    variables += [(f"u{each.column + 1}", _rescaled(basis, each)) for each in basis.rescalings]
    variables += [
        (
            f"m{number}",
            f"The share of these that were not measured: {indicator_label(basis, group)}",
        )
        for number, group in enumerate(basis.indicators, start=1)
    ]
    for (i, j, weight), each in zip(basis.pairs or [], products.T, strict=True):
        words = f"({plain[i][1]}) × ({plain[j][1]})"
        terms.append(Term(f"z{i + 1} × z{j + 1}", words, list(weight * each)))
    for index in sorted({int(each) for pair in basis.pairs or [] for each in pair[:2]}):
        parts = [
            f"{coefficient(weight)} × {symbols}"
            for weight, (symbols, _) in zip(weights[:, index], plain, strict=True)
            if weight
        ]
        variables.append((f"z{index + 1}", " + ".join([coefficient(constants[index]), *parts])))
    return Equation(model, variables, terms)


def _plain_terms(basis: Basis) -> list[tuple[str, str]]:
    """In symbols and in words, in the order of the basis's columns before they are standardised."""
    labels = [column.label for column in basis.columns]
    rescaled = {each.column for each in basis.rescalings}
    names = [f"{'u' if i in rescaled else 'x'}{i + 1}" for i in range(len(labels))]
    products = [
        (" × ".join(names[i] for i in term), " × ".join(labels[i] for i in term))
        for term in basis.terms
    ]
    curves = [
        (f"s{number}({names[index]})", f"{labels[index]}, spline term {number}")
        for index, knots in basis.knots
        for number in range(1, len(knots) - 1)
    ]
    indicators = [
        (f"m{number}", f"Not measured: {indicator_label(basis, group)}")
        for number, group in enumerate(basis.indicators, start=1)
    ]
    return products + curves + indicators


def _rescaled(basis: Basis, rescaling: Rescaling) -> str:
    low, high, origin, width = (
        coefficient(getattr(rescaling, name)) for name in ("low", "high", "origin", "width")
    )
    words = (
        f"asinh((min(max(x{rescaling.column + 1}, {low}), {high}) {MINUS} ({origin})) / {width})"
    )
    if knots := dict(basis.knots).get(rescaling.column):
        words += ", with knots at " + "; ".join(map(coefficient, rescaling(np.array(knots))))
    return words


def _definition(basis: Basis, index: int, column: Column) -> str:
    """What a column is, and how its variable is worked out."""
    variable, parts = column.variable, [_coding(basis, index, column)]
    if variable.formula and variable.formula != variable.label:
        parts.append(f"It is from the formula {variable.formula}")
    if variable.cuts:
        parts.append("The groups are cut at " + "; ".join(map(coefficient, variable.cuts)))
    labels = {each.name: each.label for each in basis.variables}
    parts += [
        f"It is 0 unless {labels.get(name, name)} is {value}"
        for name, value in variable.only_for.items()
    ]
    return ". ".join(parts)


def _coding(basis: Basis, index: int, column: Column) -> str:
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
    knots = dict(basis.knots).get(index)
    if knots and all(each.column != index for each in basis.rescalings):
        parts.append("with knots at " + "; ".join(map(coefficient, knots)))
    return ", ".join(parts)
