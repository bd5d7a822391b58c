"""A basis: everything learnt from training rows that turns predictors into a model's columns."""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Floats, centre_and_scale, row_blocks
from rheumrisk.features.encoding import Column, encode, first_order_columns, typical_values
from rheumrisk.features.famd import Axes, fit_famd
from rheumrisk.features.joint_moments import fit_joint_normal
from rheumrisk.features.joint_normal import JointNormal
from rheumrisk.features.rescaling import Rescaling, choose_rescaling
from rheumrisk.features.splines import KNOT_QUANTILES, WIDE_QUANTILES, choose_knots, curvature
from rheumrisk.features.terms import Term, list_terms, multiply
from rheumrisk.formulas.quantiles import regrouped, with_cuts_from
from rheumrisk.records import Record
from rheumrisk.variables import Variable


class Basis(Record):
    """Fill the gaps, form the terms and the splines' curvature, standardise, and apply loadings.

    Any quantile groups among the variables are cut at the training rows' own quantiles.
    On the training rows, each resulting column has mean 0 and variance 1, but for the `pairs`.
    """

    variables: list[Variable]
    fill: dict[str, float | str]
    # With this, a gap is estimated from the other predictors, and `fill` is only a typical person.
    joint: JointNormal | None = None
    # The terms and splines are made on these scales. Knots stay in the predictors' own units.
    rescalings: list[Rescaling] = []
    terms: list[tuple[int, ...]]
    knots: list[tuple[int, list[float]]] = []
    # Predictors that go missing together. Each group has a column: the share of them that is missing.
    indicators: list[list[str]] = []
    centre: list[float] = []
    scale: list[float] = []
    loadings: list[list[float]] | None = None
    # The last columns, each the product of two earlier ones and a weight. A basis with a list here,
    # even an empty one, has every prior SD learnt from the data.
    pairs: list[tuple[int, int, float]] | None = None

    @property
    def columns(self) -> list[Column]:
        return first_order_columns(self.variables)

    @property
    def width(self) -> int:
        """How many columns result. Raises if the parts, as read from a file, do not fit together."""
        size = self.indicator_columns.stop
        used = {i for term in self.terms for i in term} | {index for index, _ in self.knots}
        widths = {size} if self.loadings is None else set(map(len, self.loadings))
        names, knots = {variable.name for variable in self.variables}, dict(self.knots)
        if not (
            len(self.centre) == len(self.scale) == len(self.loadings or self.scale) == size > 0
            and min(self.scale) > 0
            and all(self.terms)
            and used | {e.column for e in self.rescalings} <= set(range(len(self.columns)))
            and all(len(own) > 2 and own == sorted(set(own)) for own in knots.values())
            and all(each.fits(knots.get(each.column, [])) for each in self.rescalings)
            and all(group and set(group) <= names for group in self.indicators)
            and len(widths) == 1
            and all(0 <= i < j < min(widths) for i, j, _ in self.pairs or [])
        ):
            raise ValueError("the parts of its basis do not fit together")
        if self.joint:
            self.joint.require_columns(self.columns)
        return widths.pop() + len(self.pairs or [])

    @property
    def curves(self) -> list[slice]:
        """Where each spline's curvature lies among the columns."""
        ends = accumulate((len(knots) - 2 for _, knots in self.knots), initial=len(self.terms))
        return [slice(*pair) for pair in pairwise(ends)]

    @property
    def indicator_columns(self) -> range:
        start = len(self.terms) + sum(len(knots) - 2 for _, knots in self.knots)
        return range(start, start + len(self.indicators))

    @property
    def sources(self) -> list[tuple[int, int]]:
        """For each line and bend of a spline basis: its first-order column, and 0 or its number."""
        bends = [(index, bend) for index, own in self.knots for bend in range(1, len(own) - 1)]
        return [(index, 0) for (index,) in self.terms] + bends

    @property
    def typical(self) -> Floats:
        """The first-order columns of a person with each predictor's median or commonest value."""
        return np.asarray(encode(pd.DataFrame([self.fill]), self.columns)[0])

    def predictors(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame = regrouped(frame, [each for each in self.variables if each.own_cuts])
        return frame[[variable.name for variable in self.variables]]

    def encode(self, frame: pd.DataFrame) -> Floats:
        """The first-order columns, in their own units."""
        predictors, columns = self.predictors(frame), self.columns
        if not (missing := predictors.isna()).to_numpy().any():
            return encode(predictors, columns)
        x = encode(predictors.fillna(self.fill), columns)
        if self.joint:
            blank = missing[[column.variable.name for column in columns]].to_numpy()
            x, error = x.copy(), np.where(blank, np.inf, 0)
            for rows, blanks, estimates, _ in self.joint.estimates(columns, x, error):
                x[rows[:, None], blanks] = estimates
        return x

    def gaps(self, frame: pd.DataFrame, among: Collection[str] | None = None) -> Floats:
        """The indicators' values. With `among`, only those predictors' gaps count."""
        if not self.indicators:
            return np.empty((len(frame), 0))
        missing = self.predictors(frame).isna()
        if among is not None:
            missing &= missing.columns.isin(among)
        return np.column_stack(
            [missing[group].to_numpy().mean(axis=1) for group in self.indicators]
        )

    def expand(self, frame: pd.DataFrame) -> Iterator[Floats]:
        """The terms, the curvature and the indicators, not yet standardised, in blocks of rows."""
        return self._expanded(self.encode(frame), self.gaps(frame))

    def transform(self, frame: pd.DataFrame, dtype: type = np.float64) -> Floats:
        return self.transform_encoded(self.encode(frame), self.gaps(frame), dtype)

    def transform_encoded(
        self, x: Floats, gaps: Floats | None = None, dtype: type = np.float64
    ) -> Floats:
        """The same from the first-order columns. Without `gaps`, every predictor was measured."""
        centre, scale = np.array(self.centre), np.array(self.scale)
        weights = None if self.loadings is None else np.array(self.loadings) / scale[:, None]
        width = len(centre) if weights is None else weights.shape[1]
        gaps = np.zeros((len(x), len(self.indicators))) if gaps is None else gaps
        result: Floats = np.empty((len(x), width + len(self.pairs or [])), dtype)
        for target, block in zip(row_blocks(result), self._expanded(x, gaps), strict=True):
            block -= centre
            target[:, :width] = block / scale if weights is None else block @ weights
            if self.pairs:
                first, second, weight = map(list, zip(*self.pairs, strict=True))
                target[:, width:] = target[:, first] * target[:, second] * weight
        return result

    def select(self, mask: Booleans) -> Self:
        """The basis with only some of its components."""
        return self.model_copy(update={"loadings": np.array(self.loadings)[:, mask].tolist()})

    def _expanded(self, x: Floats, gaps: Floats) -> Iterator[Floats]:
        rescalings = {each.column: each for each in self.rescalings}
        splines = [
            (index, rescalings[index](np.array(own)).tolist() if index in rescalings else own)
            for index, own in self.knots
        ]
        for block, missing in zip(row_blocks(x), row_blocks(gaps), strict=True):
            if rescalings:
                block = np.array(block, order="F")
                for index, rescale in rescalings.items():
                    block[:, index] = rescale(block[:, index])
            more = [curvature(block[:, index], knots) for index, knots in splines]
            more += [missing] * bool(self.indicators)
            products = multiply(block, self.terms)
            yield np.hstack([products, *more]) if more else products


def terms_basis(
    train: pd.DataFrame,
    variables: Sequence[Variable],
    order: int = 1,
    among: Sequence[str] | None = None,
    estimate_gaps: bool = False,
    indicators: Sequence[list[str]] = (),
) -> Basis:
    """The standardised terms up to `order`. A gap is filled with a typical value, or estimated."""
    basis = _unscaled(train, variables, order, among, estimate_gaps)
    return standardised(basis.model_copy(update={"indicators": list(indicators)}), train)


def basis_of(train: pd.DataFrame, variables: Sequence[Variable], terms: list[Term]) -> Basis:
    """Just these terms, standardised."""
    return standardised(
        _unscaled(train, variables, 1, None).model_copy(update={"terms": terms}), train
    )


def spline_basis(
    train: pd.DataFrame, variables: Sequence[Variable], estimate_gaps: bool = False
) -> Basis:
    """The first-order columns, then each number's curvature, made orthonormal to its line."""
    return with_curves(_unscaled(train, variables, 1, None, estimate_gaps), train)


def with_curves(linear: Basis, train: pd.DataFrame, robust: bool = False) -> Basis:
    """A first-order basis with a spline for each number: if `robust`, on a rescaling of it."""
    predictors = linear.predictors(train)
    # Estimates lie closer together than real values do, so they place no knots.
    known = predictors if linear.joint else predictors.fillna(linear.fill)
    numbers = {
        index: known[column.name].dropna().to_numpy(float)
        for index, column in enumerate(linear.columns)
        if not column.binary
    }
    if robust:
        rescalings = [found for each in numbers.items() if (found := choose_rescaling(*each))]
        numbers |= {e.column: numbers[e.column].clip(e.low, e.high) for e in rescalings}
        linear = linear.model_copy(update={"rescalings": rescalings})
    quantiles = WIDE_QUANTILES if robust else KNOT_QUANTILES
    knots = [(i, own) for i, values in numbers.items() if (own := choose_knots(values, quantiles))]
    return with_splines(linear, knots, train)


def with_splines(linear: Basis, knots: list[tuple[int, list[float]]], train: pd.DataFrame) -> Basis:
    """A first-order basis with splines at these knots, standardised afresh."""
    basis = standardised(linear.model_copy(update={"knots": knots, "loadings": None}), train)
    z = basis.transform(train)
    loadings = np.eye(z.shape[1])
    for (index, _), curve in zip(knots, basis.curves, strict=True):
        own = [index, *range(curve.start, curve.stop)]
        # The Cholesky factor, without the squaring that one extreme value would make singular.
        root = np.linalg.qr(z[:, own] / np.sqrt(len(z)), mode="r").T
        root *= np.sign(np.diag(root))
        loadings[np.ix_(own, own)] = np.linalg.inv(root).T
    return basis.model_copy(update={"loadings": loadings.tolist()})


def famd_basis(
    train: pd.DataFrame, variables: Sequence[Variable], order: int, among: Sequence[str] | None
) -> tuple[Basis, Axes]:
    """The terms' FAMD components whose eigenvalue is above one, and all of the axes."""
    basis = _unscaled(train, variables, order, among)
    axes = fit_famd(basis.expand(train))
    kept = slice(axes.above_one)
    learnt = {
        "centre": axes.centre.tolist(),
        "scale": axes.scale.tolist(),
        "loadings": (axes.vectors[:, kept] / np.sqrt(axes.eigenvalues[kept])).tolist(),
    }
    return basis.model_copy(update=learnt), axes


def _unscaled(
    train: pd.DataFrame,
    variables: Sequence[Variable],
    order: int,
    among: Sequence[str] | None,
    estimate_gaps: bool = False,
) -> Basis:
    variables = [with_cuts_from(train, variable) for variable in variables]
    train = regrouped(train, variables)
    fill = dict(typical_values(train, variables))
    estimates = estimate_gaps and train[list(fill)].isna().to_numpy().any()
    return Basis(
        variables=variables,
        fill=fill,
        joint=fit_joint_normal(train, variables) if estimates else None,
        terms=list_terms(first_order_columns(variables), order, among),
    )


def standardised(basis: Basis, train: pd.DataFrame) -> Basis:
    centre, scale = centre_and_scale(basis.expand(train))
    return basis.model_copy(update={"centre": centre.tolist(), "scale": scale.tolist()})
